"""Files of any size, read a batch of games at a time into arrays.

Only the cutting of bytes into cells is done here. What a header, a result, a date or a time control
means is asked of the readers that `rate` uses, once for each distinct value.
"""
