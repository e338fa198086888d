title: Defender detected an attack tool, back door or ransomware
id: 75602ab1-4f03-4b99-a60d-d6aa220b31cc
description: >-
  The threat's name is that of a tool used by a person on the host, not of commodity malware.
author: Agentic DART
tags: [attack.execution, attack.credential-access, attack.t1204.002, attack.t1003]
logsource:
  product: windows
  service: windefend
detection:
  selection:
    EventID: [1006, 1007, 1015, 1116, 1117, 1118, 1119]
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
  filter:
    ThreatName|contains: ['AutoKMS', 'Keygen', 'Crack', 'Patcher']
  condition: selection and not filter
falsepositives:
  - Penetration tests, and samples kept by analysts
level: high
---
title: Defender detected malware
id: ca10cfa7-d4d6-4486-980b-72eacf5fdcc4
description: >-
  Defender found a threat. Test files, unwanted applications and the attack tools, which have a rule of their own, are
  left out.
author: Agentic DART
tags: [attack.execution, attack.t1204.002]
logsource:
  product: windows
  service: windefend
detection:
  selection:
    EventID: [1006, 1015, 1116]
  mild:
    ThreatName|contains: ['AutoKMS', 'Keygen', 'Crack', 'Patcher']
  filter_harmless:
    ThreatName|contains: ['EICAR', 'PUA:', 'PUABundler:', 'PUADlManager:']
  filter_tool:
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
  condition: selection and not filter_harmless and (mild or not filter_tool)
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
