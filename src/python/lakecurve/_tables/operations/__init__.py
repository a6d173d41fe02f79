"""The public calls, written once for all formats."""
