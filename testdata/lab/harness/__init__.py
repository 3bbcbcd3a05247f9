"""Runs the lab's Java programs, captures them and compares dumpsleuth with their truth."""
