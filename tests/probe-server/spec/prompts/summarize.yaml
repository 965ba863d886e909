name: summarize
title: Summarize the notes
description: Asks for a summary.
arguments:
  tone: { description: How it should sound., required: true, values: [brief, breezy, formal] }
messages:
  - text: Write a {{ tone }} summary of the notes on {{ settings.stage }}.
