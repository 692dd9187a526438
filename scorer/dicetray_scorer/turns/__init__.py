"""The kinds of turn that a definition can describe, each with the rules that score its dice."""
