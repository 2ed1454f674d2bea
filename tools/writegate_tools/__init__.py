"""The three tools as plain async Python, and everything behind them."""
