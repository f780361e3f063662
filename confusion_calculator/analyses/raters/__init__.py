"""Whether several raters agree, and whether a judge is as good as one of them."""
