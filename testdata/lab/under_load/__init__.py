"""Runs a service under live load, healthy or with a fault, and compares dumpsleuth with its journal."""
