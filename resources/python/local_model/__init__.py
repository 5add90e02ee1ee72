"""Runs a transformers checkpoint, and computes each video once for all of its questions."""
