"""Every change to a campaign. What only reads is in `vtt.queries`.

A function that is called from outside this package is one transaction and one undo step, or a part
of the step that it is called in. The other public functions are helpers that these modules share.
"""
