title: Defender caught an attack tool, back door or ransomware running
id: 49dba3ad-b82f-4ec3-a843-271c1d796054
description: >-
  The threat's name is that of an intruder's tool, and it was seen in a process, a command line or a script being run,
  not only on disk.
author: Agentic DART
tags: [attack.execution, attack.credential-access, attack.t1204.002, attack.t1003]
logsource:
  product: windows
  service: windefend
detection:
  selection:
    EventID: [1006, 1015, 1116]
    ThreatName|contains:
      - 'Mimikatz'
      - 'Meterpreter'
      - 'Cobalt'
      - 'Ransom:'
      - 'Backdoor:'
      - 'HackTool:'
      - 'VirTool:'
      - 'Lsass'
      - 'Rubeus'
      - 'Metasploit'
      - 'Swrort'
      - 'PowerSploit'
      - 'Sliver'
      - 'Webshell'
      - 'Chopper'
  running:
    Path|contains: ['process:_', 'behavior:_', 'CmdLine:_', 'amsi:_']
  filter:
    ThreatName|contains: ['AutoKMS', 'Keygen', 'Crack', 'Patcher']
  condition: selection and running and not filter
falsepositives:
  - Penetration tests
level: high
---
title: Defender found a credential theft tool
id: 4ed53979-8359-46ce-884e-c56402ffa16e
description: >-
  Defender named a password dumper. A detection of a file shows that it was present, not that it ran.
author: Agentic DART
tags: [attack.credential-access, attack.t1003]
logsource:
  product: windows
  service: windefend
detection:
  selection:
    EventID: [1006, 1015, 1116]
    ThreatName|contains:
      - 'Mimikatz'
      - 'Mikatz'
      - 'Lsass'
      - 'Rubeus'
      - 'LaZagne'
      - 'PWDump'
      - 'Wincred'
      - 'Kekeo'
      - 'SecretsDump'
  condition: selection
falsepositives:
  - Penetration tests, and samples kept by analysts
level: medium
---
title: Defender detected malware
id: ca10cfa7-d4d6-4486-980b-72eacf5fdcc4
description: >-
  Defender found a threat other than a test file or an unwanted application.
author: Agentic DART
tags: [attack.execution, attack.t1204.002]
logsource:
  product: windows
  service: windefend
detection:
  selection:
    EventID: [1006, 1015, 1116]
  filter:
    ThreatName|contains: ['EICAR', 'PUA:', 'PUABundler:', 'PUADlManager:']
  condition: selection and not filter
falsepositives:
  - False alarms of the antivirus engine
level: medium
---
title: Another antivirus product reported a threat
id: 86174886-ee9b-4138-8dd5-5d313292c6d0
description: >-
  Symantec, McAfee or Sophos wrote a detection to the Application log.
author: Agentic DART
tags: [attack.execution, attack.t1204.002]
logsource:
  product: windows
  service: application
detection:
  selection:
    - Provider_Name: 'Symantec AntiVirus'
      EventID: [5, 51]
    - Provider_Name: 'McLogEvent'
      EventID: 258
      Data|contains: ['Trojan', 'virus']
    - Provider_Name: 'Sophos Anti-Virus'
      EventID: 32
  filter:
    Data|contains: 'EICAR'
  condition: selection and not filter
falsepositives:
  - False alarms of the antivirus engine
level: medium
