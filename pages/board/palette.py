"""The colours of every figure. The first classes use Okabe and Ito's colour-blind-safe hues."""

LIGHT_CLASS_COLORS = "#0072b2 #c97f00 #009168 #b8588f #3a97c9 #7a6a00 #b5421c #4a4fa8 #5c8a1f #7d2f6b #3d6b6b #6b5240"
DARK_CLASS_COLORS = "#4aa8e8 #f0ac1f #25c497 #e091bd #a5dcf7 #e3d95c #ff8f66 #9aa0f5 #a4d65e #d9a0e8 #8fc2c2 #c9a98f"
PALETTE = {
    "light": {
        "classes": LIGHT_CLASS_COLORS.split(),
        "accent": "#6342d6",
        "warm": "#c9304f",
        "cool": "#0b7680",
        "earth": "#8a5a2b",
        "muted": "#646b78",
    },
    "dark": {
        "classes": DARK_CLASS_COLORS.split(),
        "accent": "#b3a0ff",
        "warm": "#ff7d93",
        "cool": "#5fd0d8",
        "earth": "#d3a572",
        "muted": "#a0a7b4",
    },
}

# Plotly is not notified of a theme change, so its charts use a colour that has enough contrast on both backgrounds.
THEME_NEUTRAL_ACCENT = "#8468ea"
