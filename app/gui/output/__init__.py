"""Gets words out: by voice, alarm, the clipboard, or another program."""
