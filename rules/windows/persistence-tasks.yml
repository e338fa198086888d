title: Scheduled task registered
id: 44c2199b-0380-4913-a1b7-e6128c6d7f1e
description: >-
  A task was registered. It is context for other detections around the same time or account.
author: Agentic DART
tags: [attack.persistence, attack.execution, attack.t1053.005]
logsource:
  product: windows
  service: taskscheduler
detection:
  selection:
    EventID: 106
  condition: selection
falsepositives:
  - Software installation and updaters
level: low
---
title: Scheduled task created (Security log)
id: bd718d0c-2eb4-469f-a6d7-17a48d7604e1
description: >-
  A task was created. It is context for other detections in the same logon session.
author: Agentic DART
tags: [attack.persistence, attack.execution, attack.t1053.005]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4698
  condition: selection
falsepositives:
  - Software installation and updaters
level: low
---
title: Scheduled task created from the command line
id: f21e21ab-7be2-4bf7-9f6d-b30faaae233a
description: >-
  schtasks or PowerShell created a task.
author: Agentic DART
tags: [attack.persistence, attack.execution, attack.t1053.005]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    - Image|endswith: '\schtasks.exe'
      CommandLine|contains|windash: ' /create'
    - Image|endswith: ['\powershell.exe', '\pwsh.exe']
      CommandLine|contains: 'Register-ScheduledTask'
  condition: selection
falsepositives:
  - Installers and administrators
level: low
---
title: Scheduled task set to run a script or a staged file
id: 9faf0009-8667-4104-86d1-66929c3799c3
description: >-
  A task was created or changed so that it runs an interpreter or a file in a staging folder.
author: Agentic DART
tags: [attack.persistence, attack.execution, attack.privilege-escalation, attack.t1053.005]
logsource:
  product: windows
  service: security
detection:
  event:
    EventID: [4698, 4702]
  action:
    - TaskContent|contains: ['<Command>', 'Command&gt;']
      TaskContent|re: '(?i)Command(>|&gt;)[^<]*(\bcmd\b|%comspec%|powershell|pwsh|mshta|wscript|cscript|rundll32|regsvr32|\\users\\public\\|\\temp\\|\\tmp\\|\\perflogs\\)'
    - TaskContentNew|contains: ['<Command>', 'Command&gt;']
      TaskContentNew|re: '(?i)Command(>|&gt;)[^<]*(\bcmd\b|%comspec%|powershell|pwsh|mshta|wscript|cscript|rundll32|regsvr32|\\users\\public\\|\\temp\\|\\tmp\\|\\perflogs\\)'
  filter:
    TaskName|startswith: '\Microsoft\'
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  condition: event and action and not filter
falsepositives:
  - Administrators' maintenance scripts
level: medium
---
title: Command scheduled a script or a staged file
id: 58819f64-b24a-4c95-81f9-ff257fbebcde
description: >-
  schtasks created or changed a task whose action is an interpreter or a file that users can write.
author: Agentic DART
tags: [attack.persistence, attack.execution, attack.privilege-escalation, attack.t1053.005]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    Image|endswith: '\schtasks.exe'
    CommandLine|contains|windash: [' /create', ' /change']
  action:
    CommandLine|contains:
      - 'powershell'
      - 'pwsh'
      - 'mshta'
      - 'wscript'
      - 'cscript'
      - 'regsvr32'
      - 'certutil'
      - 'bitsadmin'
      - 'cmd.exe'
      - 'cmd /c'
      - 'rundll32'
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
      - '\AppData\Roaming\'
      - '%APPDATA%'
  filter:
    CommandLine|contains|windash: ' /xml '
  condition: selection and action and not filter
falsepositives:
  - Administrators' maintenance scripts
level: medium
---
title: Job scheduled with at.exe
id: f8dc30c4-e5db-4074-a759-c443b45598b8
description: >-
  The obsolete at command scheduled a job, which runs as SYSTEM.
author: Agentic DART
tags: [attack.persistence, attack.execution, attack.t1053.002]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    Image|endswith: '\at.exe'
    CommandLine|re: '\s\d{1,2}:\d\d'
  condition: selection
falsepositives:
  - Old administration scripts
level: medium
---
title: Scheduled task ran a program from a staging folder
id: 17c40995-b6eb-468d-9276-5c3931200525
description: >-
  Task Scheduler started an action in a public or temporary folder, or started mshta or regsvr32.
author: Agentic DART
tags: [attack.execution, attack.persistence, attack.t1053.005]
logsource:
  product: windows
  service: taskscheduler
detection:
  selection:
    EventID: 200
    ActionName|contains:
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
      - 'mshta'
      - 'regsvr32'
  condition: selection
falsepositives:
  - Installers that finish through a task
level: medium
---
title: Scheduled task created by a user account
id: b979b238-46dc-45c6-9454-04c0da1fc862
name: user_task_created
description: >-
  Reports nothing itself; it feeds the correlation below.
author: Agentic DART
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4698
    SubjectUserSid|startswith: 'S-1-5-21-'
  condition: selection
level: informational
---
title: Scheduled task deleted
id: 3c7f0d8c-778d-430c-9ff5-dd01ec51b331
name: task_deleted
description: >-
  Reports nothing itself; it feeds the correlation below.
author: Agentic DART
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4699
  condition: selection
level: informational
---
title: Scheduled task created and deleted within a minute
id: 2085b471-1d51-471d-986b-b17175ff1934
description: >-
  A user's task lived only long enough to run once, as with remote execution through the task scheduler.
author: Agentic DART
tags: [attack.execution, attack.lateral-movement, attack.t1053.005, attack.t1021.002]
correlation:
  type: temporal_ordered
  rules: [user_task_created, task_deleted]
  group-by: [Computer, TaskName]
  timespan: 1m
falsepositives:
  - Installers that use a task to change privilege
level: medium
