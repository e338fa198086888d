title: User account created
id: 897fb004-f7f6-43c2-8996-6b0facfe5eb0
description: >-
  A local or domain account was created.
author: Agentic DART
tags: [attack.persistence, attack.t1136.001, attack.t1136.002]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4720
  condition: selection
falsepositives:
  - Ordinary account administration
level: low
---
title: User account enabled
id: cc89da98-117c-408c-93c7-554a4a80a66c
description: >-
  An account was enabled. Windows also logs this for every new account.
author: Agentic DART
tags: [attack.persistence, attack.t1098]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4722
  filter:
    TargetUserName|endswith: '$'
  condition: selection and not filter
falsepositives:
  - Ordinary account administration
level: low
---
title: Guest account enabled
id: 2adb11f5-ed49-488e-b25c-4ed7cd390309
description: >-
  The built-in Guest or DefaultAccount, which are off by default, was enabled.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1078.001, attack.t1098]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4722
    TargetSid|startswith: 'S-1-5-21-'
    TargetSid|endswith: ['-501', '-503']
  condition: selection
falsepositives:
  - Home file sharing
level: high
---
title: User account named like a computer account
id: db5c8c36-b027-4928-823d-fa4326df4843
description: >-
  A user account was created with, or renamed to, a name ending in a dollar sign, which hides it from net user.
author: Agentic DART
tags: [attack.persistence, attack.stealth, attack.t1136.001, attack.t1564.002, attack.t1036.010]
logsource:
  product: windows
  service: security
detection:
  selection:
    - EventID: 4720
      TargetUserName|endswith: '$'
    - EventID: 4781
      NewTargetUserName|endswith: '$'
  filter_computer:
    OldTargetUserName|endswith: '$'
  filter_windows:
    TargetUserName: 'HomeGroupUser$'
  filter_trust:
    UserAccountControl|contains: '%%2086'
  condition: selection and not 1 of filter_*
falsepositives:
  - None known
level: high
---
title: Computer account renamed to look like a user or a domain controller
id: 71a20b29-33ce-4a0c-9f0a-7453cd6b43e2
description: >-
  A computer account lost its trailing dollar sign, the key step of sAMAccountName spoofing (CVE-2021-42278).
author: Agentic DART
tags: [attack.privilege-escalation, attack.t1068, attack.t1078.002]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4781
    OldTargetUserName|endswith: '$'
  filter:
    NewTargetUserName|endswith: '$'
  condition: selection and not filter
falsepositives:
  - None known
level: high
---
title: Account created or enabled from the command line
id: fe72109f-b3f6-4820-afb5-8ca5d3716d5b
description: >-
  net user or PowerShell added or activated an account.
author: Agentic DART
tags: [attack.persistence, attack.t1136.001, attack.t1098]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    - Image|endswith: ['\net.exe', '\net1.exe']
      CommandLine|contains: [' user */add', ' user */active:y', ' users */add']
    - Image|endswith: ['\powershell.exe', '\pwsh.exe']
      CommandLine|contains: 'New-LocalUser'
  condition: selection
falsepositives:
  - Administrators and provisioning scripts
level: medium
---
title: Member added to an administrative group
id: bb2993ad-d0e3-46b2-b5a3-104bb0488fc3
description: >-
  An account joined a group that grants administration or remote logon, identified by its SID.
author: Agentic DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1098.007]
logsource:
  product: windows
  service: security
detection:
  event:
    EventID: [4728, 4732, 4756]
  group:
    - TargetSid:
        - 'S-1-5-32-544'
        - 'S-1-5-32-548'
        - 'S-1-5-32-549'
        - 'S-1-5-32-550'
        - 'S-1-5-32-551'
        - 'S-1-5-32-555'
        - 'S-1-5-32-562'
        - 'S-1-5-32-578'
        - 'S-1-5-32-580'
    - TargetSid|startswith: 'S-1-5-21-'
      TargetSid|endswith: ['-512', '-518', '-519', '-520', '-526', '-527']
    - TargetUserName: 'DnsAdmins'
  condition: event and group
falsepositives:
  - Ordinary account administration, and Windows set-up
level: low
---
title: User granted administrator rights to an account
id: d0ab1d2b-7a58-424a-a7f5-81e1a5cef7d0
description: >-
  A person, and not Windows set-up or policy, added an account to the local, domain, enterprise or schema
  administrators.
author: Agentic DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1098.007]
logsource:
  product: windows
  service: security
detection:
  event:
    EventID: [4728, 4732, 4756]
    SubjectUserSid|startswith: 'S-1-5-21-'
  group:
    - TargetSid: 'S-1-5-32-544'
    - TargetSid|startswith: 'S-1-5-21-'
      TargetSid|endswith: ['-512', '-518', '-519']
    - TargetUserName: 'DnsAdmins'
  filter:
    MemberSid|endswith: ['-512', '-519']
  condition: event and group and not filter
falsepositives:
  - Ordinary account administration
level: medium
---
title: Guest or anonymous account made an administrator
id: d342822a-4645-4e80-b4be-1d9ecf0a3597
description: >-
  Guest, Everyone or a similar identity joined an administrative group.
author: Agentic DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1098.007, attack.t1078.001]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: [4728, 4732, 4756]
    TargetSid|endswith: ['S-1-5-32-544', 'S-1-5-32-555', '-512', '-519']
  member:
    - MemberSid|endswith: ['-501', '-503', '-514']
    - MemberSid: ['S-1-1-0', 'S-1-5-7', 'S-1-5-20', 'S-1-5-19']
  condition: selection and member
falsepositives:
  - None known
level: high
---
title: Account added to an administrative group from the command line
id: 2ceecabc-663a-4fa1-a965-261b943ce8a4
description: >-
  net or PowerShell added a member to a group that administers the host or the domain.
author: Agentic DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1098.007]
logsource:
  product: windows
  category: process_creation
detection:
  action:
    - Image|endswith: ['\net.exe', '\net1.exe']
      CommandLine|contains: 'group */add'
    - Image|endswith: ['\powershell.exe', '\pwsh.exe']
      CommandLine|contains: ['Add-LocalGroupMember', 'Add-ADGroupMember']
  group:
    CommandLine|contains: ['admin', 'Remote Desktop', 'S-1-5-32-544']
  condition: action and group
falsepositives:
  - Administrators and provisioning scripts
level: medium
---
title: Account hidden from the logon screen or written into the SAM
id: 5b89cc31-acf0-498a-ab24-2af3d553dc39
description: >-
  An account was listed under SpecialAccounts, or given a name that net user does not show.
author: Agentic DART
tags: [attack.stealth, attack.persistence, attack.t1564.002, attack.t1136.001]
logsource:
  product: windows
  category: registry_event
detection:
  selection:
    - TargetObject|contains: '\Winlogon\SpecialAccounts\UserList\'
      Details: 'DWORD (0x00000000)'
    - TargetObject|contains: '\SAM\Domains\Account\Users\Names\'
      TargetObject|endswith: ['$', '$\(Default)']
  condition: selection
falsepositives:
  - Service accounts hidden on purpose
level: medium
---
title: Account's Kerberos or password protection weakened
id: 0b701c8a-8772-413d-aaa8-08ae215a00c6
description: >-
  An account was set to need no pre-authentication, to use DES, to store a reversible password or to be trusted for
  delegation.
author: Agentic DART
tags: [attack.persistence, attack.credential-access, attack.t1098, attack.t1558.004]
logsource:
  product: windows
  service: security
detection:
  selection:
    - EventID: 4738
      UserAccountControl|contains: ['%%2096', '%%2095', '%%2091', '%%2093', '%%2098']
    - EventID: 4742
      UserAccountControl|contains: '%%2098'
    - EventID: 4742
      UserAccountControl|contains: '%%2093'
      SubjectUserSid|startswith: 'S-1-5-21-'
  filter:
    UserAccountControl|contains: '%%2088'
  condition: selection and not filter
falsepositives:
  - Old applications that need these settings
level: medium
---
title: SID history added to an account
id: 8f6f6de2-4ed1-46b7-b49d-dd40459488af
description: >-
  An account was given, or someone tried to give it, another account's SID and so its rights.
author: Agentic DART
tags: [attack.privilege-escalation, attack.stealth, attack.t1134.005]
logsource:
  product: windows
  service: security
detection:
  selection:
    - EventID: [4765, 4766]
    - EventID: [4738, 4742]
      SidHistory|contains: 'S-1-5-'
  condition: selection
falsepositives:
  - Domain migrations
level: high
---
title: Directory permissions or delegation changed
id: cb7191cd-f6ea-4c52-8092-94624b449566
description: >-
  The permissions of the domain or of AdminSDHolder, a delegation or key-credential attribute, a user's service name,
  or a policy's scripts or tasks were changed.
author: Agentic DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1098, attack.t1484.001]
logsource:
  product: windows
  service: security
detection:
  event:
    EventID: 5136
    OperationType: '%%14674'
  change:
    - AttributeLDAPDisplayName:
        - 'msDS-AllowedToActOnBehalfOfOtherIdentity'
        - 'msDS-AllowedToDelegateTo'
        - 'msDS-KeyCredentialLink'
    - AttributeLDAPDisplayName: 'nTSecurityDescriptor'
      ObjectDN|startswith: ['CN=AdminSDHolder,', 'DC=']
    - AttributeLDAPDisplayName: 'nTSecurityDescriptor'
      ObjectClass: ['groupPolicyContainer', 'controlAccessRight']
    - AttributeLDAPDisplayName: 'servicePrincipalName'
      ObjectClass: 'user'
    - AttributeLDAPDisplayName: ['gPCMachineExtensionNames', 'gPCUserExtensionNames']
      AttributeValue|contains: ['AADCED64-746C-4633-A97C-D61349046527', '42B5FAAE-6536-11D2-AE5A-0000F87571E3']
  filter:
    - SubjectUserName|endswith: '$'
    - SubjectUserName|startswith: 'MSOL_'
  condition: event and change and not filter
falsepositives:
  - Directory administration and schema preparation
level: medium
---
title: Directory restore password set
id: f8f60ae2-234f-4d01-bb43-62dfd628a5a3
description: >-
  The local administrator password of a domain controller, which works outside the directory, was set.
author: Agentic DART
tags: [attack.persistence, attack.t1098]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4794
    SubjectUserSid|startswith: 'S-1-5-21-'
  condition: selection
falsepositives:
  - Promotion of a domain controller, and planned rotation
level: medium
---
title: User granted a privilege that amounts to SYSTEM
id: 992bd1f6-0c59-4ce5-8a1e-e057dd43ac2f
description: >-
  A user assigned the right to debug, to act as the operating system, to create tokens, to load drivers or to enable
  delegation.
author: Agentic DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1134, attack.t1098]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4704
    SubjectUserSid|startswith: 'S-1-5-21-'
    PrivilegeList|contains:
      - 'SeDebugPrivilege'
      - 'SeTcbPrivilege'
      - 'SeCreateTokenPrivilege'
      - 'SeLoadDriverPrivilege'
      - 'SeEnableDelegationPrivilege'
      - 'SeTakeOwnershipPrivilege'
  condition: selection
falsepositives:
  - Installation of database and backup software
level: medium
