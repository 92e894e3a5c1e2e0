"""Turns what users hold (arrays, lists, mappings, data frames) into checked floats."""
