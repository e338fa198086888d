# Under Network Level Authentication a failed RDP logon is logged as type 3, often
# with no address, so these rules count every failure and never require an origin.
title: Failed logon
id: 6b0f6f0e-5d0c-4b43-9a55-0c6f3b1f7a01
name: failed_logon
description: A logon or Kerberos pre-authentication failed for an account that is not a machine's.
author: Agentic DART
logsource: {product: windows, service: security}
detection:
  logon:
    EventID: 4625
  kerberos:
    EventID: 4771
    Status: '0x18'
  machine:
    TargetUserName|endswith: $
  condition: (logon or kerberos) and not machine
level: informational
---
title: Failed logon with a known origin
id: 0a5c2d0b-93a4-4f0f-8d52-6a7e5e3c7a02
name: failed_logon_with_origin
description: A failed logon that names the address or workstation it came from.
author: Agentic DART
logsource: {product: windows, service: security}
detection:
  logon:
    EventID: 4625
  kerberos:
    EventID: 4771
    Status: '0x18'
  unknown_name:
    EventID: 4768
    Status: '0x6'
  machine:
    TargetUserName|endswith: $
  nowhere:
    record.src_address: ''
    record.src_host: ''
  condition: (logon or kerberos or unknown_name) and not machine and not nowhere
level: informational
---
title: Logon of a person
id: 9f3c7b52-1e6d-4c0a-b7f4-2d8a41c57a03
name: person_logon
description: An account that is not a machine's or a service's logged on at the console, over the network or by RDP.
author: Agentic DART
logsource: {product: windows, service: security}
detection:
  logon:
    EventID: 4624
    LogonType: [2, 3, 8, 10]
  nobody:
    record.person: ''
  condition: logon and not nobody
level: informational
---
title: Password guessing against one account
id: 3d1e8a77-62b9-4a3e-8c10-5f9b7d2e7a04
name: password_guessing
description: Many logons failed for one account on one host within minutes.
author: Agentic DART
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [failed_logon]
  group-by: [Computer, record.user]
  timespan: 5m
  condition: {gte: 10}
falsepositives:
  - A device or service that keeps trying an old password
level: medium
---
title: Sustained password guessing
id: 58a4c6f1-0b7e-4d92-a3c8-7e1f6b9d7a05
name: sustained_guessing
description: More failures for one account than a person makes by hand.
author: Agentic DART
correlation:
  type: event_count
  rules: [failed_logon]
  group-by: [Computer, record.user]
  timespan: 5m
  condition: {gte: 20}
level: informational
---
title: Logon succeeded after password guessing
id: c7e2b094-48d5-4f61-9b2a-3a6d0e8c7a06
description: An account logged on while, or just after, its password was being guessed.
author: Agentic DART
tags: [attack.credential-access, attack.initial-access, attack.t1110.001, attack.t1078]
correlation:
  type: temporal_ordered
  rules: [sustained_guessing, person_logon]
  group-by: [Computer, record.user]
  timespan: 5m
falsepositives:
  - The owner logs on while a device keeps trying an old password
level: high
---
title: Password spraying from one origin
id: e41b5d38-7c26-4e8b-8f07-9c2a5b3f7a07
description: Logons from one address or workstation failed for many different accounts.
author: Agentic DART
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [failed_logon_with_origin]
  group-by: [Computer, record.src_address, record.src_host]
  timespan: 30m
  condition: {field: record.user, gte: 8}
falsepositives:
  - A gateway or terminal server that many people log on through
level: medium
---
title: RDP logon from a public address
id: 72f9e1c5-3a84-4b7d-b6e9-1d4c8f0a7a08
description: Someone opened or resumed a remote desktop session from outside the private address ranges.
author: Agentic DART
tags: [attack.initial-access, attack.t1133, attack.t1078, attack.t1021.001]
logsource: {product: windows}
detection:
  logon:
    Provider_Name: Microsoft-Windows-Security-Auditing
    EventID: 4624
    LogonType: [10, 12]
  resumed:
    Provider_Name: Microsoft-Windows-Security-Auditing
    EventID: 4778
  session:
    Provider_Name: Microsoft-Windows-TerminalServices-LocalSessionManager
    EventID: [21, 25]
  authenticated:
    Provider_Name: Microsoft-Windows-TerminalServices-RemoteConnectionManager
    EventID: 1149
  address:
    record.src_address|cidr: [0.0.0.0/0, '2000::/3']
  private:
    record.src_address|cidr: [0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
  condition: (logon or resumed or session or authenticated) and address and not private
falsepositives:
  - A server that is administered over the internet
  - A network that uses public addresses internally
level: medium
---
title: RDP logon from inside the network
id: 1c8d3f6a-b592-47e0-8a4b-6f2e9d717a09
description: Someone opened a remote desktop session from a private address. It matters when the account or the origin is already suspect.
author: Agentic DART
tags: [attack.lateral-movement, attack.t1021.001]
logsource: {product: windows, service: security}
detection:
  logon:
    EventID: 4624
    LogonType: [10, 12]
    record.src_address|cidr: [10.0.0.0/8, 100.64.0.0/10, 172.16.0.0/12, 192.168.0.0/16, 'fc00::/7', 'fe80::/10']
  condition: logon
falsepositives:
  - Everyday administration
level: low
---
title: RDP connection to another host
id: a96e0b27-d413-4c58-9e7c-8b5f1a3d7a10
description: A remote desktop connection was opened from this host. It matters when the session that opened it is already suspect.
author: Agentic DART
tags: [attack.lateral-movement, attack.t1021.001]
logsource: {product: windows}
detection:
  credentials:
    Provider_Name: Microsoft-Windows-Security-Auditing
    EventID: 4648
  client:
    Provider_Name: Microsoft-Windows-TerminalServices-ClientActiveXCore
    EventID: 1024
  outbound:
    record.kind: logon.outbound
    record.logon_type: rdp
  condition: (credentials or client) and outbound
falsepositives:
  - Everyday administration
level: low
---
title: Credentials sent to another host
id: f0b74a19-6e3c-4d25-a8d1-4c9e2f6b7a11
description: A person's session logged on to another host with explicit credentials. It matters when that session is already suspect.
author: Agentic DART
tags: [attack.lateral-movement, attack.t1021]
logsource: {product: windows, service: security}
detection:
  outbound:
    EventID: 4648
    record.kind: logon.outbound
  covered_elsewhere:
    record.logon_type: rdp
  nobody:
    record.person: ''
  condition: outbound and not covered_elsewhere and not nobody
falsepositives:
  - Mapping a drive or opening a mailbox with another account
level: low
