"""The objects that take rows: each checks them, holds a state, and asks a bound."""
