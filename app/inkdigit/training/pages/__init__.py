"""Generated lines and pages, as ink on 0: what `contrast.darkening` makes of a photo."""
