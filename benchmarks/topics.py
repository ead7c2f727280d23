"""How often a news article's first general topic is right."""

# Fixed before the first measurement. Each general topic stands for one label.
BBC_LABELS = {
    "business": ("Business", "Transport", "Food", "Places"),
    "politics": ("Politics", "Law", "Military", "Society", "Education", "Health", "History", "Religion", "Philosophy"),
    "sport": ("Sport",),
    "entertainment": ("Entertainment", "Arts", "Lifestyle"),
    "tech": ("Technology", "Science", "Nature", "Language"),
}
