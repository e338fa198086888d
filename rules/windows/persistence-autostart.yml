title: Run key set
id: f490a6c0-311d-4c75-a259-987f4246d020
description: >-
  A program was set to start at logon.
author: Agentic DART
tags: [attack.persistence, attack.t1547.001]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    TargetObject|contains:
      - '\CurrentVersion\Run\'
      - '\CurrentVersion\RunOnce\'
      - '\CurrentVersion\RunOnceEx\'
      - '\Policies\Explorer\Run\'
  condition: selection
falsepositives:
  - Software installation
level: low
---
title: Run key set to a script or a staged file
id: 9e9e8b94-db26-4afa-9d57-882e442c7917
description: >-
  A logon entry starts an interpreter or a file in a public or temporary folder, or was written by a script.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.001]
logsource:
  product: windows
  category: registry_set
detection:
  key:
    TargetObject|contains:
      - '\CurrentVersion\Run\'
      - '\CurrentVersion\RunOnce\'
      - '\CurrentVersion\RunOnceEx\'
      - '\Policies\Explorer\Run\'
  value:
    - Details|contains:
        - 'powershell'
        - 'pwsh'
        - 'mshta'
        - 'wscript'
        - 'cscript'
        - 'regsvr32'
        - 'certutil'
        - 'bitsadmin'
        - '\Users\Public\'
        - '\Windows\Temp\'
        - '\PerfLogs\'
        - '\$Recycle.Bin\'
        - ':\Temp\'
        - ':\Tmp\'
        - '\Windows\Tasks\'
        - '\AppData\Local\Temp\'
        - '%TEMP%'
        - '%TMP%'
        - '%PUBLIC%'
        - '.vbs'
        - '.hta'
        - '.ps1'
        - '.bat'
        - 'rundll32*\AppData\'
    - Image|endswith: ['\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\reg.exe']
  filter:
    TargetObject|contains: '\RunOnce\'
    Details|contains: [' del /', ' rmdir /', 'DelNodeRunDLL32', '\Package Cache\']
  condition: key and value and not filter
falsepositives:
  - Installers that finish after a restart
level: medium
---
title: Run key added from the command line
id: 269e65db-7c04-4133-ad2b-42b8b34631aa
description: >-
  reg.exe or PowerShell wrote a logon entry.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.001]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    Image|endswith: ['\reg.exe', '\powershell.exe', '\pwsh.exe']
    CommandLine|contains: ['\CurrentVersion\Run', '\Policies\Explorer\Run']
  write:
    CommandLine|contains: [' add ', 'Set-ItemProperty', 'New-ItemProperty']
  condition: selection and write
falsepositives:
  - Deployment scripts
level: medium
---
title: Winlogon shell or helper changed
id: 93b0fb09-956b-4c68-ab47-157718e5f0c9
description: >-
  Winlogon was told to start something other than Explorer and userinit at logon.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.004]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    TargetObject|endswith: ['\Winlogon\Shell', '\Winlogon\Userinit', '\Winlogon\Taskman', '\Winlogon\AppSetup']
  filter:
    Details:
      - 'explorer.exe'
      - 'C:\Windows\explorer.exe'
      - 'C:\Windows\system32\userinit.exe'
      - 'C:\Windows\system32\userinit.exe,'
      - 'userinit.exe'
      - 'userinit.exe,'
      - '(Empty)'
      - 'UsrLogon.cmd'
  condition: selection and not filter
falsepositives:
  - Kiosk shells
level: high
---
title: Debugger set for an accessibility tool
id: b425009d-4262-4554-a4bf-f4a73f3a3b19
description: >-
  A program was attached to a tool that can be started from the logon screen, which gives a SYSTEM prompt without a
  password.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1546.008, attack.t1546.012]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    TargetObject|contains: '\Image File Execution Options\'
    TargetObject|endswith:
      - '\sethc.exe\Debugger'
      - '\utilman.exe\Debugger'
      - '\osk.exe\Debugger'
      - '\magnify.exe\Debugger'
      - '\narrator.exe\Debugger'
      - '\displayswitch.exe\Debugger'
      - '\atbroker.exe\Debugger'
  condition: selection
falsepositives:
  - None known
level: high
---
title: Accessibility tool replaced or used as a back door
id: 74e05e41-d33f-41ab-a8e8-cd3ed2994f66
description: >-
  A command overwrote or redirected a logon-screen tool, or such a tool turned out to be a shell.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1546.008]
logsource:
  product: windows
  category: process_creation
detection:
  tool:
    CommandLine|contains:
      - 'sethc.exe'
      - 'utilman.exe'
      - 'osk.exe'
      - 'magnify.exe'
      - 'narrator.exe'
      - 'displayswitch.exe'
      - 'atbroker.exe'
  change:
    - CommandLine|contains: ['Image File Execution Options', 'copy *cmd.exe', 'takeown', 'Copy-Item']
    - ParentImage|endswith: '\winlogon.exe'
      Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\taskmgr.exe']
    - Image|endswith: ['\sethc.exe', '\utilman.exe', '\osk.exe', '\magnify.exe', '\narrator.exe']
      OriginalFileName: ['Cmd.Exe', 'PowerShell.EXE']
  condition: tool and change
falsepositives:
  - Password recovery by an administrator
level: high
---
title: Program set to start with or after another program
id: a71a5919-ae56-40ba-8edc-90522cb3959c
description: >-
  A debugger or a silent-exit monitor was registered for a program, so that another one runs whenever it starts or
  ends.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1546.012]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    TargetObject|endswith: ['\Image File Execution Options\\*\Debugger', '\SilentProcessExit\\*\MonitorProcess']
  filter:
    Details|contains: ['vsjitdebugger', 'procexp', '(Empty)']
  condition: selection and not filter
falsepositives:
  - Developers, and Task Manager replacements
level: medium
---
title: Logon script set in a user's environment
id: 14b6dc83-1d56-4149-9ddb-688691ad7559
description: >-
  UserInitMprLogonScript makes userinit run a command at each logon. Administrators use Group Policy instead.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1037.001]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    TargetObject|endswith: '\Environment\UserInitMprLogonScript'
  condition: selection
falsepositives:
  - None known
level: high
---
title: Rarely used autostart point set from the command line
id: e12173e3-bc96-44f9-a763-2f550683ae04
description: >-
  A command registered a logon script, a Winlogon helper, a debugger, a netsh helper or another seldom used way to
  start code.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1546, attack.t1037.001, attack.t1547.004]
logsource:
  product: windows
  category: process_creation
detection:
  write:
    CommandLine|contains: [' add ', 'Set-ItemProperty', 'New-ItemProperty', 'setx']
  point:
    CommandLine|contains:
      - 'UserInitMprLogonScript'
      - '\Winlogon*Userinit'
      - '\Winlogon* Shell '
      - 'Image File Execution Options*Debugger'
      - 'SilentProcessExit'
      - 'AppInit_DLLs'
      - 'AppCertDlls'
      - 'netsh*add helper'
      - '\Print\Monitors\'
      - 'Security Packages'
      - 'Notification Packages'
      - 'SCRNSAVE.EXE'
      - 'COR_PROFILER'
  condition: write and point
falsepositives:
  - Deployment scripts
level: medium
---
title: Library registered to load into system processes
id: 0337a05e-a314-4da0-bb78-04496e232e44
description: >-
  A library was added to a list that LSASS, netsh, the DNS server, Office or every process loads.
author: Agentic DART
tags:
  - attack.persistence
  - attack.privilege-escalation
  - attack.t1546.010
  - attack.t1546.009
  - attack.t1547.005
  - attack.t1546.007
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    - TargetObject|endswith:
        - '\Windows\AppInit_DLLs'
        - '\Lsa\Security Packages'
        - '\Lsa\OSConfig\Security Packages'
        - '\Lsa\Authentication Packages'
        - '\Lsa\Notification Packages'
        - '\Parameters\ServerLevelPluginDll'
        - '\NTDS\LsaDbExtPt'
        - '\NTDS\DirectoryServiceExtPt'
        - '\Environment\COR_PROFILER_PATH'
    - TargetObject|contains:
        - '\Session Manager\AppCertDlls\'
        - '\SOFTWARE\Microsoft\NetSh\'
        - '\Office test\Special\Perf'
        - '\AppCompatFlags\Custom\'
  filter_empty:
    Details: '(Empty)'
  filter_setup:
    Image|endswith: ['\TiWorker.exe', '\poqexec.exe', '\msiexec.exe', '\system32\lsass.exe', '\system32\services.exe']
  condition: selection and not 1 of filter_*
falsepositives:
  - Security and authentication products
level: medium
---
title: COM class redirected to a script or a staged library
id: 96eb73eb-4083-4903-a59c-dca58cf2a109
description: >-
  A COM class now loads a scriptlet or a library in a public or temporary folder.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1546.015]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    - TargetObject|contains: ['\CLSID\\*\InprocServer32\', '\CLSID\\*\LocalServer32\']
      Details|contains:
        - '\Users\Public\'
        - '\Windows\Temp\'
        - '\PerfLogs\'
        - '\$Recycle.Bin\'
        - ':\Temp\'
        - ':\Tmp\'
        - '\Windows\Tasks\'
        - '\AppData\Local\Temp\'
        - '%TEMP%'
        - '%TMP%'
        - '%PUBLIC%'
        - 'scrobj.dll'
    - TargetObject|contains: '\CLSID\\*\ScriptletURL'
    - TargetObject|startswith: 'HKU\'
      TargetObject|contains: '\CLSID\\*\TreatAs'
  filter:
    Image|endswith: ['\TiWorker.exe', '\poqexec.exe']
  condition: selection and not filter
falsepositives:
  - Per-user installers
level: medium
---
title: Program or script placed in a Startup folder
id: 49800b81-eede-4251-b16b-1538853ae2d4
description: >-
  Something other than a shortcut was written to a Startup folder, or a script wrote a shortcut there.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.001]
logsource:
  product: windows
  category: file_event
detection:
  folder:
    TargetFilename|contains: '\Start Menu\Programs\Startup\'
  kind:
    - TargetFilename|endswith:
        - '.exe'
        - '.dll'
        - '.bat'
        - '.cmd'
        - '.vbs'
        - '.vbe'
        - '.js'
        - '.jse'
        - '.wsf'
        - '.hta'
        - '.ps1'
        - '.scr'
        - '.jar'
    - Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe']
    - Image: 'System'
  condition: folder and kind
falsepositives:
  - Administrators' logon scripts
level: medium
---
title: PowerShell script set up persistence
id: 5a25f2e4-985b-4450-8d12-374d46df2e59
description: >-
  A script block creates a WMI event consumer, a logon entry or a service that runs a script or a staged file.
author: Agentic DART
tags: [attack.persistence, attack.t1546.003, attack.t1547.001, attack.t1543.003, attack.t1197]
logsource:
  product: windows
  category: ps_script
detection:
  selection:
    - ScriptBlockText|contains: ['CommandLineEventConsumer', 'ActiveScriptEventConsumer']
      ScriptBlockText|re: '(?i)set-wmiinstance|new-ciminstance|createinstance'
    - ScriptBlockText|contains: ['\CurrentVersion\Run', 'UserInitMprLogonScript', '\Services\']
      ScriptBlockText|re: '(?i)(set|new)-itemproperty[^\n]{0,160}(\\currentversion\\run|userinitmprlogonscript|imagepath|servicedll|failurecommand)'
    - ScriptBlockText|contains: ['New-Service', 'New-ScheduledTaskAction']
      ScriptBlockText|re: '(?i)new-(service|scheduledtaskaction) [^\n]{0,160}(cmd\.exe|mshta|rundll32|-enc|\\temp\\|\\users\\public\\)'
  condition: selection
falsepositives:
  - Deployment scripts
level: medium
