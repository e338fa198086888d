title: Backups or recovery removed
id: 47268711-4b86-497a-bbbd-20f10c0ce158
description: >-
  A command deleted shadow copies or backups, or switched off Windows' recovery, as ransomware does before it
  encrypts.
author: Agentic DART
tags: [attack.impact, attack.t1490]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|contains:
      - 'vssadmin*delete*shadows'
      - 'shadowcopy*delete'
      - 'wbadmin*delete*catalog'
      - 'wbadmin*delete*backup'
      - 'recoveryenabled no'
      - 'bootstatuspolicy ignoreallfailures'
      - 'Win32_ShadowCopy*Remove-'
      - 'resize shadowstorage*MB'
  filter:
    CommandLine|contains: ['-keepVersions', '/oldest']
  condition: selection and not filter
falsepositives:
  - An administrator freeing disk space
level: high
---
title: PowerShell script deleted shadow copies
id: 55aa5ea6-a4c2-4282-b97f-8be584c34922
description: >-
  A script block removes volume shadow copies through WMI.
author: Agentic DART
tags: [attack.impact, attack.t1490]
logsource:
  product: windows
  category: ps_script
detection:
  selection:
    ScriptBlockText|contains: 'Win32_ShadowCopy'
    ScriptBlockText|re: '(?i)win32_shadowcopy[''"]? *\| *(remove-|(foreach(-object)?|%) *\{ *\$_\.delete)'
  condition: selection
falsepositives:
  - Backup scripts that remove their own snapshot
level: high
---
title: Backup catalogue deleted
id: 8640d32d-45ac-4a4c-b5c8-c5ef6be33cb5
description: >-
  Windows Backup's catalogue was deleted, so its backups can no longer be listed or restored in the usual way.
author: Agentic DART
tags: [attack.impact, attack.t1490]
logsource:
  product: windows
  service: application
detection:
  selection:
    Provider_Name: 'Microsoft-Windows-Backup'
    EventID: 524
  condition: selection
falsepositives:
  - An administrator repairing a damaged catalogue
level: medium
---
title: Service or process stopped by command
id: eebc4d17-fa15-4e8e-88bf-f738925d3fad
name: stop_command
description: >-
  Reports nothing itself; it feeds the correlation below.
author: Agentic DART
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    - Image|endswith: ['\net.exe', '\sc.exe']
      CommandLine|contains: [' stop ', 'disabled']
    - Image|endswith: '\taskkill.exe'
      CommandLine|contains|windash: '/im '
  condition: selection
level: informational
---
title: Many services or processes stopped in a row
id: c64af06b-81f0-4317-b924-895b6ff15fa2
description: >-
  Ten or more different stop commands ran within two minutes, as ransomware does to release open files.
author: Agentic DART
tags: [attack.impact, attack.t1489]
correlation:
  type: value_count
  rules: [stop_command]
  group-by: [Computer]
  timespan: 2m
  condition: {field: CommandLine, gte: 10}
falsepositives:
  - Maintenance scripts and uninstallers
level: medium
---
title: File named like a ransom note written
id: c4f85807-362c-441c-b9d1-f980b1bc4b48
name: ransom_note
description: >-
  Reports nothing itself; it feeds the correlation below.
author: Agentic DART
logsource:
  product: windows
  category: file_event
detection:
  selection:
    TargetFilename|endswith: ['.txt', '.html', '.hta', '.htm', '.rtf']
    TargetFilename|contains: ['decrypt', 'ransom', 'recover', 'restore', 'readme', 'read_me', 'encrypted']
    TargetFilename|re: '(?i)\\[^\\]*(decrypt|ransom|(recover|restore)[^\\]*(files|data)|files[^\\]*encrypted|!+ ?read_?me)[^\\]*$'
  condition: selection
level: informational
---
title: Ransom note written to many folders
id: 1bc7c992-6e7e-4ef6-bee8-c55933c5c786
description: >-
  One process wrote files named like a ransom note in ten or more places within five minutes.
author: Agentic DART
tags: [attack.impact, attack.t1486]
correlation:
  type: value_count
  rules: [ransom_note]
  group-by: [Computer, Image]
  timespan: 5m
  condition: {field: TargetFilename, gte: 10}
falsepositives:
  - Restoring or copying folders that were encrypted earlier
level: critical
---
title: Document written with an added extension
id: dbca2299-34a1-412b-a185-97476ff264c5
name: document_extension_added
description: >-
  Reports nothing itself; it feeds the correlation below.
author: Agentic DART
logsource:
  product: windows
  category: file_event
detection:
  selection:
    TargetFilename|contains: ['.docx.', '.xlsx.', '.pptx.', '.pdf.', '.jpg.', '.doc.', '.xls.']
    TargetFilename|re: '(?i)\.(docx?|xlsx?|pptx|pdf|jpg)\.[^\\]+$'
  filter:
    TargetFilename|endswith:
      - '.lnk'
      - '.tmp'
      - '.bak'
      - '.crdownload'
      - '.part'
      - '.partial'
      - '.download'
      - '.url'
      - '.xml'
      - '.json'
      - '.txt'
      - '.zip'
      - '.pdf'
      - '.jpg'
      - '.png'
      - '.xmp'
      - '.gpg'
      - ':Zone.Identifier'
  condition: selection and not filter
level: informational
---
title: Many documents given a new extension
id: e84dc693-e011-480b-97e2-4ff3a493d886
description: >-
  One process wrote fifty or more documents with an added extension within a minute, as ransomware does.
author: Agentic DART
tags: [attack.impact, attack.t1486]
correlation:
  type: value_count
  rules: [document_extension_added]
  group-by: [Computer, Image]
  timespan: 1m
  condition: {field: TargetFilename, gte: 50}
falsepositives:
  - File encryption and backup software
level: high
