"""The rules, looked up from the docs."""
