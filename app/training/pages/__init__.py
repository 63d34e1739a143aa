"""Generated lines and pages, as ink on 0: what `paper.darkening` makes of a photo."""
