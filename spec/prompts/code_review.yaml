name: code_review
title: Review code
description: Asks for a review of part of the code against the user's principles.
arguments:
  scope:
    description: The feature, folder or change to review. Without it, the latest commits.
  focus:
    description: What matters most.
    values: [correctness, security, performance, readability, tests]
messages:
  - text: |-
      {% if scope %}Review this part of the code: {{ scope }}{% else %}Review the latest commits, which `chronicle` lists.{% endif %}

      Get the code with `distill`, and hold it to the principles that come with it.{% if focus %} Look above all at {{ focus }}.{% endif %}
      Give each finding with its file and line, why it matters, and a fix. Put the most serious first.
