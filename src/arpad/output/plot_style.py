"""The look that all charts share."""

# Okabe and Ito's colours stay apart for colour-blind readers.
COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"
LINES = "solid", "dashed", "dashdot", "dotted"
STYLE = {
    "text.parse_math": False,  # A name is never a formula.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "axes.titlelocation": "left",
    "legend.frameon": False,
}
