"""Tables of games as people keep them, rewritten as the one plain table that the readers know.

In that table every row has its own date, two whole names with White first, and a result such as
1-0. A row whose colours are not known says so in the field `uncoloured`.
"""
