name: static-text
description: Fixed text.
uri: test://static-text
mime_type: text/plain
text: This is the content of the static text resource.
---
name: static-binary
description: A picture of one pixel.
uri: test://static-binary
mime_type: image/png
file: pixel.png
---
name: watched
description: Text to subscribe to.
uri: test://watched-resource
mime_type: text/plain
text: Watched content.
---
name: data
description: A record for any id.
uri: test://template/{id}/data
variables:
  id: { description: Any id. }
mime_type: application/json
