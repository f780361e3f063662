"""Every form in which a report leaves: files, the clipboard, the terminal and a notebook."""
