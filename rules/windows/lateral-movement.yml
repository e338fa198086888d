title: Remote execution service installed
id: 974c9bec-ed1f-4abc-aa3e-ae74adfdfd4c
description: >-
  The service of PsExec or a similar tool was installed, or a service runs its program from an administrative share.
author: Agentic DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1569.002]
logsource:
  product: windows
  service: system
detection:
  selection:
    Provider_Name: 'Service Control Manager'
    EventID: 7045
  tool:
    - ServiceName|contains: ['PSEXESVC', 'PAExec', 'RemComSvc', 'csexecsvc', 'winexesvc', 'BTOBTO']
    - ImagePath|contains: ['\PSEXESVC', '\PAExec', '\RemComSvc', '\ADMIN$\', '\C$\']
  condition: selection and tool
falsepositives:
  - Administrators who use these tools
level: medium
---
title: Remote execution service installed (Security log)
id: ed3a3328-0218-48df-a6b4-04e4142f57a0
description: >-
  The service of PsExec or a similar tool was installed, or a service runs its program from an administrative share.
author: Agentic DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1569.002]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4697
  tool:
    - ServiceName|contains: ['PSEXESVC', 'PAExec', 'RemComSvc', 'csexecsvc', 'winexesvc', 'BTOBTO']
    - ServiceFileName|contains: ['\PSEXESVC', '\PAExec', '\RemComSvc', '\ADMIN$\', '\C$\']
  condition: selection and tool
falsepositives:
  - Administrators who use these tools
level: medium
---
title: Command's output redirected to an administrative share
id: ed8d70b6-55b4-4e14-9186-7279587a29b7
description: >-
  A shell wrote its output where a remote caller collects it, as Impacket's wmiexec, smbexec, dcomexec and atexec do.
author: Agentic DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1047, attack.t1569.002]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    - CommandLine|contains:
        - '> \\\\127.0.0.1\ADMIN$\'
        - '> \\\\127.0.0.1\C$\'
        - '> \\\\localhost\ADMIN$\'
        - '> \\\\localhost\C$\'
        - '> \\\\%COMPUTERNAME%\C$\__'
    - CommandLine|contains: 'cmd.exe /C *\Temp\\*.tmp 2>&1'
      CommandLine|re: '\\Temp\\[A-Za-z]{8}\.tmp 2>&1$'
  condition: selection
falsepositives:
  - None known
level: high
---
title: Command run by a remote caller
id: 0228304e-cc9d-4d00-bc34-80cf4f031506
description: >-
  A process was started by the WinRM host, a remote execution service or a DCOM server.
author: Agentic DART
tags:
  - attack.lateral-movement
  - attack.execution
  - attack.t1021.006
  - attack.t1021.003
  - attack.t1021.002
  - attack.t1569.002
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    - ParentImage|endswith:
        - '\wsmprovhost.exe'
        - '\winrshost.exe'
        - '\PSEXESVC.exe'
        - '\RemComSvc.exe'
        - '\winexesvc.exe'
    - ParentImage|endswith: '\mmc.exe'
      ParentCommandLine|contains: '-Embedding'
      Image|endswith:
        - '\cmd.exe'
        - '\powershell.exe'
        - '\pwsh.exe'
        - '\wscript.exe'
        - '\cscript.exe'
        - '\mshta.exe'
        - '\rundll32.exe'
        - '\regsvr32.exe'
        - '\certutil.exe'
        - '\bitsadmin.exe'
    - Image|endswith: '\mshta.exe'
      CommandLine|contains: '-Embedding'
  filter:
    Image|endswith: ['\conhost.exe', '\csc.exe', '\WerFault.exe']
  condition: selection and not filter
falsepositives:
  - Remote administration and automation
level: medium
---
title: Service manager started a shell
id: cf9c33d3-6c2f-43d4-bf0c-e1b657ad2854
description: >-
  A service turned out to be a command line, which is how most remote execution tools run on the target.
author: Agentic DART
tags:
  - attack.execution
  - attack.lateral-movement
  - attack.privilege-escalation
  - attack.t1569.002
  - attack.t1021.002
  - attack.t1543.003
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    ParentImage|endswith: '\services.exe'
    Image|endswith:
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\regsvr32.exe'
  condition: selection
falsepositives:
  - A script wrapped as a service
level: medium
---
title: Command sent to another host
id: 0c6c912a-c5bc-4de0-9703-1fc1ceb092eb
description: >-
  A command starts a process, service or task on a remote host.
author: Agentic DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1047, attack.t1021.006, attack.t1053.005]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    - Image|endswith: ['\psexec.exe', '\psexec64.exe', '\paexec.exe']
      CommandLine|contains: ' \\\\'
    - Image|endswith: '\wmic.exe'
      CommandLine|contains: '/node:*call create'
    - Image|endswith: '\sc.exe'
      CommandLine|contains: [' \\\\* create ', ' \\\\* config ']
    - Image|endswith: '\schtasks.exe'
      CommandLine|contains: ['/create* /s ', ' /s */create', '/run* /s ']
    - Image|endswith: '\winrs.exe'
      CommandLine|contains|windash: [' -r:', ' -remote:']
    - Image|endswith: ['\powershell.exe', '\pwsh.exe']
      CommandLine|contains:
        - 'Invoke-Command*-ComputerName'
        - 'Enter-PSSession'
        - 'Invoke-WmiMethod*-ComputerName'
        - 'MMC20.Application'
  condition: selection
falsepositives:
  - Remote administration
level: medium
---
title: Remote PowerShell session opened
id: 19ea2ca4-5654-421a-a4ad-25b785e537bf
description: >-
  PowerShell was started here by a WinRM caller.
author: Agentic DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.006, attack.t1059.001]
logsource:
  product: windows
  category: ps_classic_start
detection:
  selection:
    Data|contains|all: ['HostName=ServerRemoteHost', 'wsmprovhost']
  condition: selection
falsepositives:
  - Server Manager and remote administration
level: low
---
title: Program written to an administrative share
id: ad0f2cd5-086d-46a6-9be8-c75870ba894c
description: >-
  A remote client asked to write an executable or script through ADMIN$ or a drive share.
author: Agentic DART
tags: [attack.lateral-movement, attack.t1570, attack.t1021.002]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 5145
    ShareName|endswith: ['\ADMIN$', '\C$', '\D$']
    RelativeTargetName|endswith: ['.exe', '.dll', '.bat', '.cmd', '.ps1', '.vbs', '.hta', '.sys']
    AccessList|contains: '%%4417'
  condition: selection
falsepositives:
  - Software deployment
level: medium
---
title: Remote execution pipe or output file opened
id: 4494a227-9094-4cf1-8f6a-b9492a065ed0
description: >-
  A remote client opened the pipes of a PsExec-like tool or Impacket's output file, or a user opened the task
  scheduler's pipe.
author: Agentic DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1569.002, attack.t1053.002]
logsource:
  product: windows
  service: security
detection:
  selection:
    - EventID: 5145
      ShareName|endswith: '\IPC$'
      RelativeTargetName|contains: ['-stdin', '-stdout', 'PSEXESVC', 'RemCom_', 'PAExec']
    - EventID: 5145
      ShareName|endswith: ['\ADMIN$', '\C$']
      RelativeTargetName|startswith: ['__output', '__1']
    - EventID: 5145
      ShareName|endswith: '\IPC$'
      RelativeTargetName: 'atsvc'
      SubjectUserSid|startswith: 'S-1-5-21-'
  condition: selection
falsepositives:
  - Remote administration
level: medium
---
title: Administrative share or remote control pipe used
id: eafd0cb7-532d-4e85-b863-aecb52a09d96
description: >-
  A user connected to an administrative share, the service manager or the remote registry.
author: Agentic DART
tags: [attack.lateral-movement, attack.t1021.002]
logsource:
  product: windows
  service: security
detection:
  selection:
    - EventID: 5140
      ShareName|endswith: ['\ADMIN$', '\C$']
    - EventID: 5145
      RelativeTargetName: ['svcctl', 'winreg']
  filter:
    SubjectUserName|endswith: '$'
  condition: selection and not filter
falsepositives:
  - Remote administration and inventory
level: low
---
title: Command copied to or mapped an administrative share
id: e50abf37-5290-4423-849c-0608c7b81ead
description: >-
  A command mapped another host's ADMIN$ or system drive, or copied a file there.
author: Agentic DART
tags: [attack.lateral-movement, attack.t1021.002, attack.t1570]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|contains: ['\ADMIN$', '\C$']
    CommandLine|re: '(?i)(\buse|copy|copy-item|move)(\.exe)?"? .*\\\\[^\\ ]+\\(admin|c)\$'
  tool:
    Image|endswith:
      - '\net.exe'
      - '\net1.exe'
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\xcopy.exe'
      - '\robocopy.exe'
  condition: selection and tool
falsepositives:
  - Administrators
level: medium
---
title: Command opened up Remote Desktop or took over a session
id: 476bc246-e44a-45af-a8d8-458e60bffcec
description: >-
  A command enabled Remote Desktop, weakened its authentication, or attached to another user's session.
author: Agentic DART
tags: [attack.lateral-movement, attack.defense-impairment, attack.t1021.001, attack.t1563.002, attack.t1112]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|contains:
      - 'fDenyTSConnections*/d 0'
      - 'fDenyTSConnections*-Value 0'
      - 'SetAllowTSConnections 1'
      - 'UserAuthentication*/d 0'
      - 'DisableRestrictedAdmin*/d 0'
      - 'tscon*/dest:'
      - '/shadow:*/noConsentPrompt'
  condition: selection
falsepositives:
  - Administrators enabling remote access
level: medium
---
title: Remote Desktop opened up in the registry
id: 1e5d4346-87ba-4cd8-9997-94c84079aa1c
description: >-
  A program other than Windows' settings enabled Remote Desktop, moved its port or replaced its library.
author: Agentic DART
tags: [attack.lateral-movement, attack.defense-impairment, attack.t1021.001, attack.t1112]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    - TargetObject|endswith: ['\fDenyTSConnections', '\RDP-Tcp\UserAuthentication', '\Lsa\DisableRestrictedAdmin']
      Details: 'DWORD (0x00000000)'
    - TargetObject|endswith: ['\RDP-Tcp\PortNumber', '\TermService\Parameters\ServiceDll']
  filter:
    Image|contains: ['\SystemProperties', '\SystemSettings', '\svchost.exe', '\TiWorker.exe', '\poqexec.exe']
  condition: selection and not filter
falsepositives:
  - Administrators enabling remote access
level: medium
---
title: Remote Desktop logon through a tunnel
id: d4e7beea-e0b7-469b-848c-9a6ef84f0534
description: >-
  A Remote Desktop session came from the host's own loopback address, so a local program forwarded it.
author: Agentic DART
tags: [attack.lateral-movement, attack.command-and-control, attack.t1021.001, attack.t1572]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4624
    LogonType: 10
    IpAddress: ['127.0.0.1', '::1']
  condition: selection
falsepositives:
  - Access gateways that run an agent on the host
level: high
---
title: Local program forwarded a connection to Remote Desktop
id: fec924d8-3d5d-4d6e-8141-4a907a14c71e
description: >-
  A connection to port 3389 runs over the loopback interface, as it does at the end of a tunnel.
author: Agentic DART
tags: [attack.command-and-control, attack.lateral-movement, attack.t1572, attack.t1021.001]
logsource:
  product: windows
  category: network_connection
detection:
  selection:
    - DestinationPort: 3389
      DestinationIp: ['127.0.0.1', '::1', '0:0:0:0:0:0:0:1']
    - SourcePort: 3389
      DestinationIp: ['127.0.0.1', '::1', '0:0:0:0:0:0:0:1']
  condition: selection
falsepositives:
  - Access gateways and health checks
level: medium
