"""What Writegate did in a period, for `writegate report` and the console's overview."""
