"""Solvers yield iterates and change nothing. `routes` starts them, and `newton` ends every fit."""
