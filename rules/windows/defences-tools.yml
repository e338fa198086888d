title: Defender's protection switched off
id: 89a3995a-6693-4665-b337-f07c12aa503f
description: >-
  Real-time protection or scanning was disabled, or tamper protection blocked an attempt to do so.
author: Agentic DART
tags: [attack.defense-impairment, attack.t1685]
logsource:
  product: windows
  service: windefend
detection:
  selection:
    - EventID: [5001, 5010, 5012]
    - EventID: 5013
      Value|contains: ['DisableRealtimeMonitoring', 'DisableBehaviorMonitoring', 'DisableIOAVProtection']
  condition: selection
falsepositives:
  - An administrator, or installation of another antivirus product
level: medium
---
title: Defender exclusion added
id: 5b719e63-286e-4021-b925-069133a78392
description: >-
  A path, process or extension was excluded from scanning.
author: Agentic DART
tags: [attack.defense-impairment, attack.stealth, attack.t1685, attack.t1564.012]
logsource:
  product: windows
  service: windefend
detection:
  selection:
    EventID: 5007
    NewValue|contains: ['\Exclusions\Paths\', '\Exclusions\Processes\', '\Exclusions\Extensions\']
  condition: selection
falsepositives:
  - Developers and server software that document exclusions
level: medium
---
title: Command disabled or blinded a security tool
id: f78f9bb9-7efb-4423-9743-5e6403c6bb37
description: >-
  A command switched off Defender, added an exclusion, removed its signatures, or stopped or unloaded Sysmon or an
  antivirus service.
author: Agentic DART
tags: [attack.defense-impairment, attack.t1685]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    - CommandLine|contains:
        - 'Set-MpPreference*-Disable*true'
        - 'Set-MpPreference*-Disable* 1'
        - 'MpPreference*-Exclusion'
        - 'MpCmdRun*RemoveDefinitions'
        - ' add *DisableAntiSpyware*/d 1'
        - ' add *DisableRealtimeMonitoring*/d 1'
        - ' add *Defender\Exclusions'
        - 'fltmc*unload*sysmon'
        - 'Uninstall-WindowsFeature*Defender'
    - Image|endswith: ['\sysmon.exe', '\sysmon64.exe']
      CommandLine|contains|windash: ' -u'
    - Image|endswith: ['\sc.exe', '\net.exe', '\net1.exe', '\taskkill.exe']
      CommandLine|contains:
        - 'windefend'
        - 'MsMpEng'
        - 'WdNisSvc'
        - 'sysmon'
        - ' Sense'
        - 'CSFalcon'
        - 'SentinelAgent'
        - 'SepMasterService'
        - 'McShield'
        - 'SAVService'
        - 'ekrn'
      CommandLine|re: '(?i) (stop|delete|/im) |disabled'
  condition: selection
falsepositives:
  - Administrators, and upgrades of the tool
level: medium
---
title: PowerShell script disabled a defence
id: f14b18dc-1636-47bb-a889-d159a7794532
description: >-
  A script block switches off Defender or the firewall, adds an exclusion or clears an event log.
author: Agentic DART
tags: [attack.defense-impairment, attack.t1685, attack.t1685.005, attack.t1686.003]
logsource:
  product: windows
  category: ps_script
detection:
  selection:
    ScriptBlockText|contains: ['-MpPreference -', 'Clear-EventLog ', 'Set-NetFirewallProfile -']
    ScriptBlockText|re: '(?i)(set|add)-mppreference [^\n]{0,80}-(exclusion|disable\w+[ :]+(\$true|1))|clear-eventlog +(-log|["'']?(security|system|application))|set-netfirewallprofile [^\n]{0,80}-enabled +false'
  condition: selection
falsepositives:
  - Administrators and image preparation
level: medium
---
title: PowerShell script bypasses AMSI or script logging
id: 58502a38-419e-42d8-9e8e-12a142ffb8aa
description: >-
  A script block reaches into PowerShell or amsi.dll to stop scripts being scanned or logged.
author: Agentic DART
tags: [attack.defense-impairment, attack.t1685, attack.t1685.001]
logsource:
  product: windows
  category: ps_script
detection:
  selection:
    - ScriptBlockText|contains: ['amsiInitFailed', 'Automation.AmsiUtils']
    - ScriptBlockText|contains|all: ['AmsiScanBuffer', 'VirtualProtect']
    - ScriptBlockText|contains|all: ['PSEtwLogProvider', 'NonPublic', 'm_enabled']
    - ScriptBlockText|contains|all: ['cachedGroupPolicySettings', 'NonPublic', 'ScriptBlockLogging']
  condition: selection
falsepositives:
  - Penetration tests
level: high
---
title: Defender switched off in the registry
id: 87dd6203-446c-421a-9f80-1b3f4b9f026d
description: >-
  A program other than Defender or Group Policy disabled protection or added an exclusion.
author: Agentic DART
tags: [attack.defense-impairment, attack.t1685, attack.t1112]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    - TargetObject|contains: '\Windows Defender\'
      TargetObject|endswith:
        - '\DisableAntiSpyware'
        - '\DisableRealtimeMonitoring'
        - '\DisableBehaviorMonitoring'
        - '\DisableOnAccessProtection'
      Details: 'DWORD (0x00000001)'
    - TargetObject|contains: '\Windows Defender\Exclusions\'
  filter:
    Image|endswith: ['\MsMpEng.exe', '\svchost.exe']
  condition: selection and not filter
falsepositives:
  - Installation of another antivirus product
level: medium
---
title: Command switched off the firewall
id: 8173518c-126b-487d-879b-d6a95dd57ba8
description: >-
  A command disabled Windows Firewall.
author: Agentic DART
tags: [attack.defense-impairment, attack.t1686.003]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|contains:
      - 'advfirewall set*state off'
      - 'firewall set opmode*disable'
      - 'Set-NetFirewallProfile*-Enabled False'
      - ' stop mpssvc'
  condition: selection
falsepositives:
  - Troubleshooting and lab set-up
level: medium
---
title: Firewall profile switched off
id: 5e32f381-394a-4ad0-a7e6-032bb3481e54
description: >-
  The firewall's own log shows a profile being disabled.
author: Agentic DART
tags: [attack.defense-impairment, attack.t1686.003]
logsource:
  product: windows
  service: firewall-as
detection:
  selection:
    EventID: [2003, 2082]
    SettingType: 1
    SettingValue: '00000000'
  condition: selection
falsepositives:
  - Troubleshooting, and installation of another firewall
level: medium
