title: Program named like a Windows process in the wrong folder
id: 4d1727d9-babe-453c-94ce-67cb6136d9d3
description: >-
  A program carries the name of a core Windows process but does not run from Windows' own folders.
author: Agentic DART
tags: [attack.stealth, attack.t1036.005]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    Image|endswith:
      - '\svchost.exe'
      - '\lsass.exe'
      - '\services.exe'
      - '\csrss.exe'
      - '\smss.exe'
      - '\wininit.exe'
      - '\winlogon.exe'
      - '\spoolsv.exe'
      - '\taskhost.exe'
      - '\taskhostw.exe'
      - '\dllhost.exe'
      - '\conhost.exe'
      - '\rundll32.exe'
      - '\explorer.exe'
      - '\lsm.exe'
      - '\RuntimeBroker.exe'
  filter_windows:
    Image|contains:
      - '\Windows\System32\'
      - '\Windows\SysWOW64\'
      - '\Windows\WinSxS\'
      - '\SystemRoot\System32\'
      - '%SystemRoot%\System32\'
      - '\WINNT\System32\'
      - ':\Program Files'
      - ':\$WINDOWS.~BT\'
  filter_explorer:
    Image|endswith: '\Windows\explorer.exe'
  condition: selection and not 1 of filter_*
falsepositives:
  - Unrelated software that reuses a name
level: high
---
title: Windows utility run under another name
id: 3d2f9879-2a4d-4517-8e9d-b7f97ce13ce0
description: >-
  The version information is that of a shell or a proxy program, but the file has been renamed.
author: Agentic DART
tags: [attack.stealth, attack.t1036.003]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    OriginalFileName:
      - 'Cmd.Exe'
      - 'PowerShell.EXE'
      - 'RUNDLL32.EXE'
      - 'REGSVR32.EXE'
      - 'MSHTA.EXE'
      - 'CertUtil.exe'
      - 'wscript.exe'
      - 'cscript.exe'
      - 'bitsadmin.exe'
      - 'wmic.exe'
      - 'psexec.c'
      - 'procdump'
  filter:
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
      - '\wmic.exe'
      - '\psexec.exe'
      - '\psexec64.exe'
      - '\procdump.exe'
      - '\procdump64.exe'
      - '\procdump64a.exe'
  condition: selection and not filter
falsepositives:
  - Software that ships a private copy
level: medium
---
title: Program disguised as a document
id: 42da8550-3919-4bd9-a313-8b9377fd0bd9
description: >-
  A program's name has a document's extension before the real one.
author: Agentic DART
tags: [attack.stealth, attack.execution, attack.t1036.007, attack.t1036.002, attack.t1204.002]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    Image|endswith:
      - '.pdf.exe'
      - '.doc.exe'
      - '.docx.exe'
      - '.xls.exe'
      - '.xlsx.exe'
      - '.ppt.exe'
      - '.pptx.exe'
      - '.txt.exe'
      - '.jpg.exe'
      - '.png.exe'
      - '.rtf.exe'
      - '.pdf.scr'
      - '.doc.scr'
      - '.docx.scr'
      - '.jpg.scr'
      - '    .exe'
  condition: selection
falsepositives:
  - None known
level: high
---
title: Program hidden in an alternate data stream
id: c78e739b-f522-4c95-93cd-23b364ecc4cf
description: >-
  A command writes a program or script to, or runs one from, a stream that directory listings do not show.
author: Agentic DART
tags: [attack.stealth, attack.t1564.004]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|contains: ['.txt:', '.log:', '.jpg:', '.png:', '.ini:', '.dat:', '.doc:', '.tmp:']
    CommandLine|re: '(?i)\.(txt|log|jpg|png|ini|dat|doc|tmp):[\w-]+\.(exe|dll|vbs|js|ps1|bat|hta)\b'
  condition: selection
falsepositives:
  - None known
level: medium
---
title: Thread injected into another process
id: dd775178-6da3-4c9a-8f0e-cc2391fca1c5
description: >-
  A remote thread starts in memory that belongs to no file or at LoadLibrary, or comes from a script host or Office.
author: Agentic DART
tags: [attack.stealth, attack.privilege-escalation, attack.t1055]
logsource:
  product: windows
  category: create_remote_thread
detection:
  selection:
    - SourceImage|endswith:
        - '\powershell.exe'
        - '\pwsh.exe'
        - '\wscript.exe'
        - '\cscript.exe'
        - '\mshta.exe'
        - '\rundll32.exe'
        - '\regsvr32.exe'
        - '\winword.exe'
        - '\excel.exe'
        - '\msbuild.exe'
    - StartFunction|startswith: 'LoadLibrary'
    - StartModule: ['-', '']
  filter_source:
    SourceImage|contains:
      - '\System32\csrss.exe'
      - '\System32\dwm.exe'
      - '\System32\svchost.exe'
      - '\System32\wininit.exe'
      - '\System32\services.exe'
      - '\System32\winlogon.exe'
      - '\wbem\WmiPrvSE.exe'
      - '\MsMpEng.exe'
      - '\vmtoolsd.exe'
      - '<unknown process>'
  filter_installed:
    SourceImage|contains: ':\Program Files'
    TargetImage|contains: ':\Program Files'
  filter_console:
    StartFunction: 'CtrlRoutine'
  filter_input:
    SourceImage|contains: [':\Windows\System32\', ':\Program Files']
    TargetImage|endswith: '\System32\csrss.exe'
  condition: selection and not 1 of filter_*
falsepositives:
  - Security, accessibility and debugging tools
level: medium
---
title: Code with no file behind it took control of a process
id: 516c2d58-0e96-4025-99fc-3ce4f97edc4a
description: >-
  A Windows process was opened with full access from unbacked memory by a program in a user's folder, by Office or by
  a script host.
author: Agentic DART
tags: [attack.stealth, attack.privilege-escalation, attack.t1055, attack.t1055.012]
logsource:
  product: windows
  category: process_access
detection:
  selection:
    GrantedAccess: ['0x1fffff', '0x1f3fff', '0x1f1fff', '0x143a', '0x147a']
    CallTrace|contains: 'UNKNOWN('
    TargetImage|endswith:
      - '\explorer.exe'
      - '\svchost.exe'
      - '\winlogon.exe'
      - '\spoolsv.exe'
      - '\services.exe'
      - '\notepad.exe'
      - '\RuntimeBroker.exe'
      - '\dllhost.exe'
  source:
    SourceImage|contains:
      - '\Downloads\'
      - '\Desktop\'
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
      - '\winword.exe'
      - '\excel.exe'
      - '\rundll32.exe'
      - '\regsvr32.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
  condition: selection and source
falsepositives:
  - Programs with just-in-time compilers that start system tools
level: medium
---
title: Program's creation time changed
id: a9108788-d568-4fab-b57c-3a60195f043a
description: >-
  A script or a program in a user's folder rewrote the creation time of an executable or script.
author: Agentic DART
tags: [attack.stealth, attack.t1070.006]
logsource:
  product: windows
  category: file_change
detection:
  selection:
    TargetFilename|endswith: ['.exe', '.dll', '.sys', '.ps1', '.bat', '.vbs', '.aspx']
    Image|contains:
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\Users\Public\'
      - '\Desktop\'
      - '\AppData\Roaming\'
      - '\PerfLogs\'
      - '\rundll32.exe'
      - '\w3wp.exe'
  filter:
    Image|contains: ['setup', 'install', 'update']
  condition: selection and not filter
falsepositives:
  - Installers and archive tools, which restore original times
level: medium
---
title: Windows library loaded from a user's folder
id: b403002a-8492-4075-93ca-e8f1490e7fe5
description: >-
  An unsigned library with the name of a Windows one was loaded from a user-writable folder or from beside a
  self-elevating program.
author: Agentic DART
tags: [attack.stealth, attack.execution, attack.t1574.001]
logsource:
  product: windows
  category: image_load
detection:
  selection:
    Signed: 'false'
    ImageLoaded|endswith:
      - '\version.dll'
      - '\cryptbase.dll'
      - '\cryptsp.dll'
      - '\winmm.dll'
      - '\dwmapi.dll'
      - '\uxtheme.dll'
      - '\wtsapi32.dll'
      - '\userenv.dll'
      - '\secur32.dll'
      - '\propsys.dll'
      - '\ntwdblib.dll'
      - '\dismcore.dll'
      - '\comctl32.dll'
      - '\netutils.dll'
      - '\srrstr.dll'
      - '\mpsvc.dll'
      - '\wbemcomn.dll'
      - '\shcore.dll'
      - '\elsext.dll'
  place:
    ImageLoaded|contains:
      - ':\Users\'
      - ':\ProgramData\'
      - '\Temp\'
      - '\sysprep\'
      - '\migwiz\'
      - '.exe.local\'
      - ':\Windows \'
  condition: selection and place
falsepositives:
  - Portable software that ships its own copy
level: medium
---
title: PowerShell engine loaded into an unexpected process
id: 6e745e26-4e88-4c0a-9f92-1b19fd176f6c
description: >-
  The PowerShell engine runs inside a proxy program, a core process or a staged program, which avoids powershell.exe's
  command line.
author: Agentic DART
tags: [attack.stealth, attack.execution, attack.t1055, attack.t1059.001]
logsource:
  product: windows
  category: image_load
detection:
  selection:
    ImageLoaded|endswith: ['\System.Management.Automation.dll', '\System.Management.Automation.ni.dll']
    Image|contains:
      - '\rundll32.exe'
      - '\regsvr32.exe'
      - '\notepad.exe'
      - '\spoolsv.exe'
      - '\lsass.exe'
      - '\InstallUtil.exe'
      - '\Windows\explorer.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\Users\Public\'
  condition: selection
falsepositives:
  - Tools that embed PowerShell
level: medium
