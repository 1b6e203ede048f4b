"""Files to records (`reading`) and back (`outputs`, `writing`). docs/formats.md is the manual."""
