title: Files packed into a password-protected archive
id: 47f64b82-22bb-4e20-944a-e930e84d73a0
description: >-
  An archiver was run from the command line with a password, as is done before data is taken out.
author: Agentic DART
tags: [attack.collection, attack.t1560.001]
logsource:
  product: windows
  category: process_creation
detection:
  tool:
    - Image|endswith: ['\rar.exe', '\winrar.exe', '\7z.exe', '\7za.exe', '\7zr.exe']
    - CommandLine|contains: ' -hp'
  add:
    CommandLine|contains: ' a '
  password:
    CommandLine|contains: [' -hp', ' -p']
  condition: tool and add and password
falsepositives:
  - Backup and triage scripts
level: medium
---
title: Files uploaded from the command line
id: d241c64d-9499-4487-8daf-751b2a714d52
description: >-
  A cloud synchronisation tool, curl, BITS or PowerShell sent files to a remote service.
author: Agentic DART
tags: [attack.exfiltration, attack.t1567.002, attack.t1048]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    - CommandLine|contains:
        - 'rclone* copy '
        - 'rclone* sync '
        - 'rclone* move '
        - '--multi-thread-streams'
        - 'mega-put'
        - 'bitsadmin*/upload'
        - '.UploadFile('
        - 'Invoke-* -InFile '
    - Image|endswith: '\curl.exe'
      CommandLine|contains|cased: [' -T ', '--upload-file', ' -F *=@', '--data-binary @']
  condition: selection
falsepositives:
  - Backup jobs
level: medium
---
title: PowerShell script records keys or the screen
id: 00b7b4ae-6582-44db-98d6-042802e120ac
description: >-
  A script block polls the keyboard, captures the screen or exports a mailbox to a script page.
author: Agentic DART
tags: [attack.collection, attack.t1056.001, attack.t1113, attack.t1114.002]
logsource:
  product: windows
  category: ps_script
detection:
  selection:
    - ScriptBlockText|contains|all: ['GetAsyncKeyState', 'GetKeyboardState']
    - ScriptBlockText|contains|all: ['CopyFromScreen', 'Drawing.Bitmap']
    - ScriptBlockText|contains: 'New-MailboxExportRequest*-FilePath*.aspx'
  condition: selection
falsepositives:
  - Support and test automation scripts
level: medium
---
title: Network traffic captured with a built-in tool
id: 27dfb720-8ed5-4707-a2c1-52d82ca28f16
description: >-
  netsh or pktmon started a packet capture.
author: Agentic DART
tags: [attack.credential-access, attack.discovery, attack.t1040]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|contains: ['trace start*capture=yes', 'pktmon* start ']
  condition: selection
falsepositives:
  - Troubleshooting
level: low
