title: Web server wrote a script page
id: b825ad1a-3f5c-443a-8f7d-b3d014d9b21f
description: >-
  A web worker, a shell or the SMB server wrote a server-side page into a web root.
author: Agentic DART
tags: [attack.persistence, attack.t1505.003]
logsource:
  product: windows
  category: file_event
detection:
  page:
    TargetFilename|endswith: ['.aspx', '.asp', '.ashx', '.asmx', '.jsp', '.jspx', '.php']
  writer:
    - Image|endswith: ['\w3wp.exe', '\UMWorkerProcess.exe', '\MSExchangeMailboxReplication.exe', '\sqlservr.exe']
    - Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\certutil.exe']
      TargetFilename|contains: ['\wwwroot\', '\htdocs\', '\webapps\', '\HttpProxy\']
  filter:
    TargetFilename|contains: '\Temporary ASP.NET Files\'
  condition: page and writer and not filter
falsepositives:
  - Deployments and self-updating web applications
level: medium
---
title: SQL Server set to run operating-system commands
id: 99039394-cc64-41f0-bde2-cd357a58665d
description: >-
  xp_cmdshell, OLE automation or start-up procedures were switched on, or the audit shows xp_cmdshell being run.
author: Agentic DART
tags: [attack.persistence, attack.execution, attack.t1505.001, attack.t1059.003]
logsource:
  product: windows
  service: application
detection:
  selection:
    - Provider_Name|startswith: 'MSSQL'
      EventID: 15457
      Data|contains: ['xp_cmdshell', 'Ole Automation Procedures', 'scan for startup procs', 'clr enabled']
      Data|re: '\b0\s+1\b'
    - Provider_Name|startswith: 'MSSQL'
      EventID: [33205, 15281]
      Data|contains: 'xp_cmdshell'
  condition: selection
falsepositives:
  - Database administrators
level: medium
