"""How often each kind of claim is made when it is false, and how often a clear difference is found."""
