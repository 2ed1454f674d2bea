"""Every rule about English. They serve the gate and the local reviewer, and never overrule a language model."""
