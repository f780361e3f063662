"""The version, which the build also takes from here. Asking the installed package would slow every command."""

VERSION = "0.9.0"
