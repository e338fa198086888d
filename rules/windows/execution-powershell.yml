title: PowerShell started with an encoded command
id: b22576ac-b99d-4017-a8b3-6397a4cf59ad
description: >-
  The command was passed in Base64 or is unpacked from it, which hides it from a reader of the command line.
author: Agentic DART
tags: [attack.execution, attack.stealth, attack.t1059.001, attack.t1027.010]
logsource:
  product: windows
  category: process_creation
detection:
  shell:
    - Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe']
    - OriginalFileName: 'PowerShell.EXE'
  encoded:
    - CommandLine|contains|windash:
        - ' -e JAB'
        - ' -e SQB'
        - ' -e aQB'
        - ' -e cAB'
        - ' -e UwB'
        - ' -e WwB'
        - ' -ec '
        - ' -en '
        - ' -enc '
        - ' -enco '
        - ' -encod '
        - ' -encoded '
        - ' -encodedc'
    - CommandLine|contains: 'FromBase64String'
  named:
    CommandLine|contains: ['powershell', 'pwsh']
  filter:
    CommandLine|contains: ['\Windows\CCM\', '\Microsoft.GuestConfiguration']
  condition: shell and encoded and named and not filter
falsepositives:
  - Management agents and remote-automation tools
level: medium
---
title: PowerShell command downloads and runs code
id: 453ab349-f694-424f-83d4-32ef5d7e410c
description: >-
  One command both fetches text from the network and evaluates it, so the code never touches the disk.
author: Agentic DART
tags: [attack.execution, attack.command-and-control, attack.t1059.001, attack.t1105]
logsource:
  product: windows
  category: process_creation
detection:
  fetch:
    CommandLine|contains:
      - 'DownloadString'
      - 'DownloadData'
      - 'DownloadFile'
      - 'Net.WebClient'
      - 'Invoke-WebRequest'
      - 'Invoke-RestMethod'
      - 'Start-BitsTransfer'
      - 'iwr '
      - 'irm '
  run:
    CommandLine|contains: ['Invoke-Expression', 'iex(', 'iex (', 'iex $', '|iex', '| iex']
  filter:
    CommandLine|contains: ['chocolatey.org/install.ps1', 'get.scoop.sh', 'https://aka.ms/install-powershell.ps1']
  condition: fetch and run and not filter
falsepositives:
  - One-line installers of developer tools
level: high
---
title: PowerShell command downloads a file
id: 08d1cc83-a21c-4fc3-bd68-638de721de13
description: >-
  A PowerShell command line fetches content from the network.
author: Agentic DART
tags: [attack.command-and-control, attack.execution, attack.t1105, attack.t1059.001]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe']
    CommandLine|contains:
      - '.DownloadFile'
      - '.DownloadString'
      - '.DownloadData'
      - 'Start-BitsTransfer'
      - 'Msxml2.XMLHTTP'
      - ' -OutFile *http'
      - 'http* -OutFile '
  condition: selection
falsepositives:
  - Provisioning scripts
level: medium
---
title: PowerShell started hidden with its safeguards off
id: 676a196c-8320-48c2-89db-29b85dac37e4
description: >-
  PowerShell ran with no window and with no profile or execution policy.
author: Agentic DART
tags: [attack.execution, attack.stealth, attack.t1059.001, attack.t1564.003]
logsource:
  product: windows
  category: process_creation
detection:
  shell:
    Image|endswith: ['\powershell.exe', '\pwsh.exe']
  hidden:
    CommandLine|contains|windash: [' -w hid', ' -win hid', ' -window hid', ' -windowstyle hid', ' -w 1 ']
  unchecked:
    CommandLine|contains: [' -nop', 'bypass', ' -noni']
  condition: shell and hidden and unchecked
falsepositives:
  - Scheduled maintenance scripts
level: low
---
title: PowerShell script downloads and runs code
id: 4c605b88-8f11-490a-a6e7-eb2599c20ebb
description: >-
  A script block fetches text from the network and evaluates it in the same statement.
author: Agentic DART
tags: [attack.execution, attack.command-and-control, attack.t1059.001, attack.t1105]
logsource:
  product: windows
  category: ps_script
detection:
  fetch:
    ScriptBlockText|contains:
      - 'DownloadString'
      - 'DownloadData'
      - 'DownloadFile'
      - 'Net.WebClient'
      - 'Invoke-WebRequest'
      - 'Invoke-RestMethod'
      - 'Start-BitsTransfer'
      - 'iwr '
      - 'irm '
  run:
    ScriptBlockText|contains: ['Invoke-Expression', 'iex(', 'iex (', 'iex $', '|iex', '| iex']
  statement:
    ScriptBlockText|re: '(?i)\b(iex|invoke-expression)\b[^\n]{0,200}(download(string|data)|invoke-(webrequest|restmethod)|\biwr |\birm )|(download(string|data)|invoke-(webrequest|restmethod)|\biwr |\birm )[^\n]{0,300}\b(iex|invoke-expression)\b'
  filter:
    ScriptBlockText|contains: ['chocolatey.org/install.ps1', 'get.scoop.sh']
  condition: fetch and run and statement and not filter
falsepositives:
  - One-line installers of developer tools
level: medium
---
title: PowerShell script opens a reverse shell
id: d2384611-9159-468c-a59f-142d3ce342b5
description: >-
  A script block reads from a raw TCP connection and evaluates what it receives or passes it to a shell.
author: Agentic DART
tags: [attack.execution, attack.command-and-control, attack.t1059.001, attack.t1095]
logsource:
  product: windows
  category: ps_script
detection:
  socket:
    ScriptBlockText|contains: ['Sockets.TCPClient', 'Sockets.TcpListener']
  stream:
    ScriptBlockText|contains: 'GetStream'
  run:
    ScriptBlockText|contains:
      - 'Invoke-Expression'
      - 'iex('
      - 'iex ('
      - 'iex $'
      - '|iex'
      - '| iex'
      - 'RedirectStandardInput'
  condition: socket and stream and run
falsepositives:
  - Penetration tests
level: high
---
title: PowerShell script loads code into memory
id: dba2a14a-b375-4aee-b3ff-fcc28cc01887
description: >-
  A script block allocates executable memory and runs it, or loads an assembly from Base64.
author: Agentic DART
tags: [attack.stealth, attack.execution, attack.t1620, attack.t1055, attack.t1059.001]
logsource:
  product: windows
  category: ps_script
detection:
  selection:
    - ScriptBlockText|contains|all: ['VirtualAlloc', 'CreateThread']
    - ScriptBlockText|contains|all: ['VirtualAlloc', 'CreateRemoteThread']
    - ScriptBlockText|contains|all: ['VirtualAlloc', 'GetDelegateForFunctionPointer']
    - ScriptBlockText|contains|all: ['Assembly]::Load(', 'FromBase64String', 'EntryPoint']
  condition: selection
falsepositives:
  - Penetration tests
level: high
---
title: Obfuscated PowerShell script
id: 4dfb9888-a5d0-4352-b6a8-0c3422bd96aa
description: >-
  A script block rebuilds its code from compressed, encoded or shuffled text before running it.
author: Agentic DART
tags: [attack.stealth, attack.execution, attack.t1027.010, attack.t1140, attack.t1059.001]
logsource:
  product: windows
  category: ps_script
detection:
  encoded:
    ScriptBlockText|contains: ['FromBase64String', '-bxor', '[char[]]', 'SecureStringToBSTR']
  run:
    ScriptBlockText|contains:
      - 'Invoke-Expression'
      - 'iex('
      - 'iex ('
      - 'iex $'
      - '|iex'
      - '| iex'
      - '[scriptblock]::Create'
  shuffled:
    ScriptBlockText|contains:
      - '$env:comspec['
      - '$pshome['
      - '$shellid['
      - '\*mdr\*'
      - '$VerbosePreference.ToString()['
      - '"{1}{0}"*"{1}{0}"*"{1}{0}"'
      - '[char]*+[char]*+[char]*+[char]*+[char]*+[char]*-replace'
  condition: (encoded and run) or shuffled
falsepositives:
  - Packed installers
level: medium
---
title: Attack framework function in a PowerShell script
id: 11a73709-86db-4a97-94a5-06b40892a6e7
description: >-
  A script block defines or calls a function of PowerSploit, Nishang, Empire or a similar public toolkit.
author: Agentic DART
tags: [attack.execution, attack.t1059.001]
logsource:
  product: windows
  category: ps_script
detection:
  selection:
    ScriptBlockText|contains:
      - 'Invoke-Shellcode'
      - 'Invoke-ReflectivePEInjection'
      - 'Invoke-DllInjection'
      - 'Invoke-TokenManipulation'
      - 'Invoke-PowerShellTcp'
      - 'Invoke-SMBExec'
      - 'Invoke-WMIExec'
      - 'Invoke-PsExec'
      - 'Invoke-Empire'
      - 'Invoke-Obfuscation'
      - 'Invoke-BloodHound'
      - 'Invoke-AllChecks'
      - 'Invoke-ShareFinder'
      - 'Invoke-UserHunter'
      - 'Invoke-Phant0m'
      - 'Get-Keystrokes'
      - 'Get-NetDomainController'
      - 'Find-LocalAdminAccess'
      - 'powercat '
  condition: selection
falsepositives:
  - Penetration tests
level: high
---
title: Attack tool function run in a PowerShell pipeline
id: a3fcc4a1-0adc-452e-a8fc-87d50967a951
description: >-
  Module logging recorded a command of a public attack toolkit.
author: Agentic DART
tags: [attack.execution, attack.credential-access, attack.t1059.001, attack.t1003]
logsource:
  product: windows
  category: ps_module
detection:
  selection:
    Payload|contains:
      - 'Invoke-Mimikatz'
      - 'Invoke-Kerberoast'
      - 'Invoke-DCSync'
      - 'Out-Minidump'
      - 'Get-GPPPassword'
      - 'Get-PassHashes'
      - 'Invoke-PowerDump'
      - 'Invoke-NinjaCopy'
      - 'Invoke-Inveigh'
      - 'Invoke-Rubeus'
      - 'Get-LSASecret'
      - 'Invoke-SessionGopher'
      - 'Get-VaultCredential'
      - 'Invoke-DomainPasswordSpray'
      - 'sekurlsa::'
      - 'lsadump::'
      - 'Invoke-Shellcode'
      - 'Invoke-ReflectivePEInjection'
      - 'Invoke-DllInjection'
      - 'Invoke-TokenManipulation'
      - 'Invoke-PowerShellTcp'
      - 'Invoke-SMBExec'
      - 'Invoke-WMIExec'
      - 'Invoke-PsExec'
      - 'Invoke-Empire'
      - 'Invoke-Obfuscation'
      - 'Invoke-BloodHound'
      - 'Invoke-AllChecks'
      - 'Invoke-ShareFinder'
      - 'Invoke-UserHunter'
      - 'Invoke-Phant0m'
      - 'Get-Keystrokes'
      - 'Get-NetDomainController'
      - 'Find-LocalAdminAccess'
      - 'powercat '
  condition: selection
falsepositives:
  - Penetration tests
level: high
---
title: PowerShell pipeline evaluated downloaded or encoded text
id: 7ca24a2a-5984-4cdf-af84-8aa58f6d679a
description: >-
  Module logging recorded Invoke-Expression being given a download or Base64 text to run.
author: Agentic DART
tags: [attack.execution, attack.t1059.001]
logsource:
  product: windows
  category: ps_module
detection:
  run:
    Payload|contains: 'ParameterBinding(Invoke-Expression)'
  source:
    - Payload|contains: ['DownloadString', 'DownloadData', 'FromBase64String']
    - ContextInfo|contains: ['DownloadString', 'DownloadData', 'FromBase64String']
  condition: run and source
falsepositives:
  - One-line installers of developer tools
level: medium
---
title: PowerShell session began with an encoded or downloading command
id: 4b09d464-e1c1-4af7-8ea5-97e5e186f6d9
description: >-
  The classic PowerShell log, which is on by default, shows a host command line that is encoded, fetches content or
  opens a socket.
author: Agentic DART
tags: [attack.execution, attack.command-and-control, attack.t1059.001, attack.t1105]
logsource:
  product: windows
  category: ps_classic_start
detection:
  selection:
    Data|contains:
      - ' -e JAB'
      - ' -e SQB'
      - ' -e aQB'
      - ' -e cAB'
      - ' -e UwB'
      - ' -e WwB'
      - ' -ec '
      - ' -en '
      - ' -enc '
      - ' -enco '
      - ' -encod '
      - ' -encoded '
      - ' -encodedc'
      - 'FromBase64String'
      - '.DownloadString'
      - '.DownloadData'
      - '.DownloadFile'
      - 'Net.Sockets.TCP'
      - 'iex (iwr'
      - 'iex(iwr'
      - '|iex'
      - '| iex'
  filter:
    Data|contains: ['chocolatey.org/install.ps1', '\Windows\CCM\']
  condition: selection and not filter
falsepositives:
  - Management agents and provisioning scripts
level: medium
---
title: PowerShell session began with an attack tool's command
id: b288f6ae-a734-4511-bcc3-d482882a1f55
description: >-
  The classic PowerShell log shows a host command line that names a public attack toolkit.
author: Agentic DART
tags: [attack.execution, attack.credential-access, attack.t1059.001, attack.t1003]
logsource:
  product: windows
  category: ps_classic_start
detection:
  selection:
    Data|contains:
      - 'Invoke-Mimikatz'
      - 'Invoke-Kerberoast'
      - 'Invoke-DCSync'
      - 'Out-Minidump'
      - 'Get-GPPPassword'
      - 'Get-PassHashes'
      - 'Invoke-PowerDump'
      - 'Invoke-NinjaCopy'
      - 'Invoke-Inveigh'
      - 'Invoke-Rubeus'
      - 'Get-LSASecret'
      - 'Invoke-SessionGopher'
      - 'Get-VaultCredential'
      - 'Invoke-DomainPasswordSpray'
      - 'sekurlsa::'
      - 'lsadump::'
      - 'Invoke-Shellcode'
      - 'Invoke-ReflectivePEInjection'
      - 'Invoke-DllInjection'
      - 'Invoke-TokenManipulation'
      - 'Invoke-PowerShellTcp'
      - 'Invoke-SMBExec'
      - 'Invoke-WMIExec'
      - 'Invoke-PsExec'
      - 'Invoke-Empire'
      - 'Invoke-Obfuscation'
      - 'Invoke-BloodHound'
      - 'Invoke-AllChecks'
      - 'Invoke-ShareFinder'
      - 'Invoke-UserHunter'
      - 'Invoke-Phant0m'
      - 'Get-Keystrokes'
      - 'Get-NetDomainController'
      - 'Find-LocalAdminAccess'
      - 'powercat '
  condition: selection
falsepositives:
  - Penetration tests
level: high
---
title: PowerShell downgraded to version 2
id: d5eb6b97-0654-41c2-9f26-0ad9930f441b
description: >-
  A newer host started the version 2 engine, which has neither script logging nor AMSI.
author: Agentic DART
tags: [attack.defense-impairment, attack.execution, attack.t1689, attack.t1059.001]
logsource:
  product: windows
  category: ps_classic_start
detection:
  selection:
    Data|contains: 'EngineVersion=2.'
  filter:
    Data|contains: ['HostVersion=2.', 'HostVersion=1.']
  condition: selection and not filter
falsepositives:
  - Old management products
level: medium
