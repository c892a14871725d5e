"""`hakem compare`: the published methods, side by side on one dataset.

Libraries of the optional extra are imported where they are used, so the rest runs without them.
"""
