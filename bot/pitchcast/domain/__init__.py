"""Holds plain frozen types and pure rules. Nothing here does input or output."""
