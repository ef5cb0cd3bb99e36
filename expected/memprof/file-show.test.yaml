---
# MemProfSummary:
#   Total contexts: 1
#   Total cold contexts: 0
#   Total hot contexts: 0
#   Maximum cold context total size: 0
#   Maximum warm context total size: 16
#   Maximum hot context total size: 0
---
HeapProfileRecords:
  - GUID:            0xdb956436e78dd5fa
    CallSites:
      - Frames:
          - { Function: 0xdb956436e78dd5fa, LineOffset: 1, Column: 11, IsInlineFrame: false }
  - GUID:            0x415680c6a1ac943b
    CallSites:
      - Frames:
          - { Function: 0x8a37990d0043d90c, LineOffset: 0, Column: 28, IsInlineFrame: true }
          - { Function: 0x415680c6a1ac943b, LineOffset: 0, Column: 30, IsInlineFrame: false }
  - GUID:            0x2676726a58241466
    AllocSites:
      - Callstack:
          - { Function: 0x2676726a58241466, LineOffset: 0, Column: 30, IsInlineFrame: false }
          - { Function: 0x8a37990d0043d90c, LineOffset: 0, Column: 28, IsInlineFrame: true }
          - { Function: 0x415680c6a1ac943b, LineOffset: 0, Column: 30, IsInlineFrame: false }
          - { Function: 0xdb956436e78dd5fa, LineOffset: 1, Column: 11, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalSize:       16
          TotalLifetime:   10
          TotalLifetimeAccessDensity: 500
...
