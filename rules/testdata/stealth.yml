- rule: Program named like a Windows process in the wrong folder
  match:
    - {log: sysmon, id: 1, Image: 'C:\ProgramData\svchost.exe', CommandLine: 'C:\ProgramData\svchost.exe'}
  innocent: {Image: 'C:\Windows\System32\svchost.exe', CommandLine: 'svchost -k netsvcs'}
- rule: Windows utility run under another name
  match:
    - {log: sysmon, id: 1, Image: 'C:\ProgramData\update.exe', CommandLine: 'C:\ProgramData\update.exe',
      OriginalFileName: 'PowerShell.EXE'}
  innocent: {Image: 'C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe', CommandLine: 'powershell'}
- rule: Program disguised as a document
  match:
    - {log: sysmon, id: 1, Image: 'C:\Users\clerk\Downloads\invoice.pdf.exe',
      CommandLine: 'C:\Users\clerk\Downloads\invoice.pdf.exe'}
  innocent: {Image: 'C:\Users\clerk\Downloads\pdfsetup.exe', CommandLine: 'C:\Users\clerk\Downloads\pdfsetup.exe'}
- rule: Program hidden in an alternate data stream
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\wscript.exe',
      CommandLine: 'wscript C:\Notes\a.txt:b.vbs'}
  innocent: {Image: 'C:\Windows\System32\notepad.exe', CommandLine: 'notepad C:\Notes\a.txt:Zone.Identifier'}
- rule: Thread injected into another process
  match:
    - {log: sysmon, id: 8, SourceImage: 'C:\Users\clerk\Downloads\a.exe',
      TargetImage: 'C:\Windows\explorer.exe', StartModule: '-'}
  innocent: {SourceImage: 'C:\Windows\System32\csrss.exe'}
- rule: Code with no file behind it took control of a process
  match:
    - {log: sysmon, id: 10, SourceImage: 'C:\Users\Public\a.exe', TargetImage: 'C:\Windows\explorer.exe',
      GrantedAccess: '0x1fffff', CallTrace: 'UNKNOWN(000001F0A0B01000)'}
  innocent: {GrantedAccess: '0x1000'}
- rule: Program's creation time changed
  match:
    - {log: sysmon, id: 2, Image: 'C:\Users\Public\a.exe', TargetFilename: 'C:\Windows\System32\a.dll',
      CreationUtcTime: '2009-07-14 01:14:00.000'}
  innocent: {Image: 'C:\Windows\System32\msiexec.exe'}
- rule: Windows library loaded from a user's folder
  match:
    - {log: sysmon, id: 7, ImageLoaded: 'C:\Users\Public\version.dll', Signed: 'false'}
  innocent: {ImageLoaded: 'C:\Windows\System32\version.dll'}
- rule: PowerShell engine loaded into an unexpected process
  match:
    - {log: sysmon, id: 7, Image: 'C:\Windows\System32\rundll32.exe',
      ImageLoaded: 'C:\Windows\assembly\System.Management.Automation.ni.dll'}
  innocent: {Image: 'C:\Windows\System32\wsmprovhost.exe'}
