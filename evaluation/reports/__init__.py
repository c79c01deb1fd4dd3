"""Turns stored results into sections, which pages show and downloads write."""
