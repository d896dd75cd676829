-- The colours that mean something in the picture.

return {
  MARKER = 0xb9c4d8,
  SPAWN = 0x3ee6a8,
  CAMERA = 0xc9a7ff,
  LIGHT = 0xffe9a8,
  REFERENCE = 0x6fd6ff,
  MOVE = 0xcfe5ff,
  CONNECTION = 0xff8ad0,
  ---@type table<Status, integer>
  STATUS = { added = 0x43d068, removed = 0xff5a52, moved = 0x54a4ff, was = 0x54a4ff, changed = 0xffc233 },
  TINTS = { 0xb4bfd1, 0xd1c2a8, 0xa8c7b4, 0xcfb2b8, 0xa9c4d4, 0xbfb4d4, 0xc6caa6, 0xd6b9a2 },
  AXES = { "#f2766b", "#86d07a", "#6fa8ff" },
}
