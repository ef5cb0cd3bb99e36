---
HeapProfileRecords:
  - GUID: f
    AllocSites:
      - Callstack:
          - { Function: g, LineOffset: 1, Column: 3, IsInlineFrame: true }
          - { Function: f, LineOffset: 3, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 40, TotalLifetime: 999999, MinSize: 3 }
      - Callstack: [ { Function: f, LineOffset: 3, Column: 3, IsInlineFrame: no } ]
        MemInfoBlock: {}
    CallSites:
      - Frames: [ { Function: f, LineOffset: 2, Column: 3, IsInlineFrame: false } ]
        CalleeGuids: [ 0x1f, g ]
      - - { Function: f, LineOffset: 4, Column: 0, IsInlineFrame: false }
  - GUID: 0x5
DataAccessProfiles:
  SampledRecords:
    - { Symbol: table, AccessCount: 100, Locations: [ { FileName: a.h, Line: 12 } ] }
    - { Hash: 1010, AccessCount: 200 }
  KnownColdSymbols: [ unused ]
  KnownColdStrHashes: [ 999 ]
