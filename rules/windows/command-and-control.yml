title: Tunnel or port forward set up
id: 59fb483f-56e2-426e-981d-7280ddf154bb
description: >-
  A command forwards a port or starts a tunnelling tool.
author: Agentic DART
tags: [attack.command-and-control, attack.t1572, attack.t1090.001]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    - CommandLine|contains: ['portproxy add', 'portproxy*connectaddress']
    - Image|endswith: ['\plink.exe', '\ssh.exe']
      CommandLine|contains|cased: [' -R ', ' -D ', ' -NR ', ' -fNR ']
    - CommandLine|contains: [':127.0.0.1:3389', ':localhost:3389', ' R:socks', ' tcp 3389']
    - Image|endswith: ['\ngrok.exe', '\chisel.exe', '\frpc.exe', '\htran.exe', '\ligolo.exe', '\revsocks.exe']
  condition: selection
falsepositives:
  - Developers and administrators
level: medium
---
title: Named pipe of an attack framework
id: 9b0ec12c-27ad-4d74-acb4-d93441b2445a
description: >-
  A pipe has a default name of Cobalt Strike, Covenant or a public credential dumper.
author: Agentic DART
tags: [attack.command-and-control, attack.lateral-movement, attack.t1071, attack.t1021.002]
logsource:
  product: windows
  category: pipe_created
detection:
  selection:
    - PipeName|startswith:
        - '\msagent_'
        - '\postex_'
        - '\MSSE-*-server'
        - '\gruntsvc'
        - '\lsadump'
        - '\cachedump'
        - '\wceservicepipe'
    - PipeName|startswith: '\status_'
      PipeName|re: '^\\status_[0-9a-f]{2,4}$'
  condition: selection
falsepositives:
  - Penetration tests
level: high
---
title: Remote access software installed as a service
id: 4a863912-1e95-45cb-b0dc-df7568d29e0a
description: >-
  A remote support product was installed. Intruders use these as a back door that antivirus leaves alone.
author: Agentic DART
tags: [attack.command-and-control, attack.persistence, attack.t1219.002, attack.t1543.003]
logsource:
  product: windows
  service: system
detection:
  selection:
    EventID: 7045
    ImagePath|contains:
      - 'AnyDesk'
      - 'ScreenConnect'
      - 'TeamViewer'
      - 'AteraAgent'
      - 'Splashtop'
      - 'RustDesk'
      - 'MeshAgent'
      - 'tvnserver'
      - 'winvnc'
      - 'rutserv'
      - '\client32.exe'
  condition: selection
falsepositives:
  - The organisation's own support tool
level: low
---
title: Downloaded or temporary program used the network
id: 2f5236f7-8617-4a88-90a0-99fc31a5dd57
description: >-
  A program in a download, desktop, public or temporary folder opened a connection.
author: Agentic DART
tags: [attack.command-and-control, attack.t1071]
logsource:
  product: windows
  category: network_connection
detection:
  selection:
    Initiated: 'true'
    Image|contains: ['\Downloads\', '\Desktop\', '\Users\Public\', '\Temp\', '\PerfLogs\']
  condition: selection
falsepositives:
  - Installers and portable tools
level: low
---
title: Shell or script host looked up a paste, tunnel or webhook site
id: c5613101-e50c-4be5-9ad5-e79eadd92eee
description: >-
  An interpreter resolved a service that is often used to stage payloads or receive stolen data.
author: Agentic DART
tags: [attack.command-and-control, attack.exfiltration, attack.t1102, attack.t1567]
logsource:
  product: windows
  category: dns_query
detection:
  selection:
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
      - '\curl.exe'
    QueryName|endswith:
      - 'pastebin.com'
      - 'paste.ee'
      - 'transfer.sh'
      - '.ngrok.io'
      - '.ngrok-free.app'
      - '.trycloudflare.com'
      - 'webhook.site'
      - 'api.telegram.org'
      - 'discord.com'
      - 'discordapp.com'
      - '.duckdns.org'
      - '.onion'
  condition: selection
falsepositives:
  - Developers' scripts
level: medium
