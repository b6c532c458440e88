"""The fast scanner: files of any size, cut into cells a batch of games at a time.

What a header, a tag or a date means is asked of the readers that `rate` uses, once for each
distinct value.
"""
