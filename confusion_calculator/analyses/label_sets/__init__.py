"""Which labels to mend, where each case has a set of them, and how that changed since an earlier run."""
