"""The Flask app over the library: routes, guards, the server, and the editor's state."""
