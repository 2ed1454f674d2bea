"""From findings to a result: the classes that the policy weighs, the advice, and the text that may be written."""
